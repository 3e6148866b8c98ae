// A sum is regrouped with nsw kept, so a partial sum that overflows makes the result poison.

// RUN: %refute --transform-interpreter %s

func.func @split_reduction_keeps_nsw(%a: tensor<4xi8>, %start: tensor<i8>) -> tensor<i8> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}
      ins(%a : tensor<4xi8>) outs(%start : tensor<i8>) {
  ^bb0(%x: i8, %sum: i8):
    %next = arith.addi %sum, %x overflow<nsw> : i8
    linalg.yield %next : i8
  } -> tensor<i8>
  return %r : tensor<i8>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %parts:4 = transform.structured.split_reduction %op {split_factor = 2} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
