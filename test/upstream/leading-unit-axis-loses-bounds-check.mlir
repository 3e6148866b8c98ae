// A leading axis of size one is dropped with its bounds check, so a row past the end is read and not padded.

// RUN: %confirm --transform-interpreter %s

func.func @leading_unit_axis_loses_bounds_check(%matrix: memref<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padding = arith.constant 7 : i32
  %top = memref.subview %matrix[0, 0] [1, 2] [1, 1] : memref<2x2xi32> to memref<1x2xi32, strided<[2, 1]>>
  %r = vector.transfer_read %top[%c1, %c0], %padding {in_bounds = [false, true]}
      : memref<1x2xi32, strided<[2, 1]>>, vector<1x2xi32>
  vector.print %r : vector<1x2xi32>
  return
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !op
    transform.yield
  }
}
