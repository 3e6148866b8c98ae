// The offset of a tile of a reduction is not added to linalg.index.

// RUN: %confirm --transform-interpreter %s

func.func @reduction_tile_restarts_index(%a: tensor<4xi64>, %start: tensor<i64>) -> tensor<i64> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}
      ins(%a : tensor<4xi64>) outs(%start : tensor<i64>) {
  ^bb0(%unused: i64, %sum: i64):
    %i = linalg.index 0 : index
    %term = arith.index_cast %i : index to i64
    %next = arith.addi %sum, %term : i64
    linalg.yield %next : i64
  } -> tensor<i64>
  return %r : tensor<i64>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %parts:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [2] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
