// A reduction whose term is defined outside the body adds it once, and not in each iteration.

// RUN: %confirm --transform-interpreter %s

func.func @vectorized_sum_adds_invariant_once(%a: tensor<4xi32>, %start: tensor<i32>, %term: i32) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}
      ins(%a : tensor<4xi32>) outs(%start : tensor<i32>) {
  ^bb0(%unused: i32, %sum: i32):
    %next = arith.addi %sum, %term : i32
    linalg.yield %next : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}
