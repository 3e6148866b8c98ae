// A static low amount of a tensor.pad is ignored, so all the padding comes at the end.

// RUN: %confirm --transform-interpreter %s

func.func @vectorized_pad_ignores_low(%a: tensor<2xi32>, %x: i32) -> tensor<4xi32> {
  %r = tensor.pad %a low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<4xi32>
  return %r : tensor<4xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [4] : !op
    transform.yield
  }
}
