// A read of a padded row is redirected to the source of the pad, although its rows have no bounds check.

// RUN: %confirm --transform-interpreter %s

func.func @read_of_pad_leaves_source(%row: tensor<1x2xi32>) -> vector<2xi32> {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padded = tensor.pad %row low[0, 0] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %seven : i32
  } : tensor<1x2xi32> to tensor<2x2xi32>
  %r = vector.transfer_read %padded[%c1, %c0], %seven {in_bounds = [true]} : tensor<2x2xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.pad_vectorization
    } : !op
    transform.yield
  }
}
