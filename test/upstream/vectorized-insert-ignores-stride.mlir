// An insert_slice with stride 2 becomes a contiguous write.

// RUN: %confirm --transform-interpreter %s

func.func @vectorized_insert_ignores_stride(%evens: tensor<2xi32>, %all: tensor<4xi32>) -> tensor<4xi32> {
  %r = tensor.insert_slice %evens into %all[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}
