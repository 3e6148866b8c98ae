// The axes that an insert_slice adds are taken to be the leading ones, so a column is written as a row.

// RUN: %confirm --transform-interpreter %s

func.func @vectorized_insert_turns_column(%column: tensor<2xi32>, %matrix: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = tensor.insert_slice %column into %matrix[0, 0] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}
