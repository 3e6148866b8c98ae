// The copy that ends a partial write applies the offset to the temporary buffer and not to the destination.

// RUN: %confirm --transform-interpreter %s

func.func @split_write_swaps_offsets(%cells: memref<3xi32>, %v: vector<4xi32>) {
  %c1 = arith.constant 1 : index
  vector.transfer_write %v, %cells[%c1] : vector<4xi32>, memref<3xi32>
  return
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"
    } : !op
    transform.yield
  }
}
