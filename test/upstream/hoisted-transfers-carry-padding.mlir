// A hoisted read and write carry a lane past the end round the loop, where each read gave the padding.

// RUN: %confirm --transform-interpreter %s

func.func @hoisted_transfers_carry_padding(%cell: memref<1xi32>, %padding: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %v = vector.transfer_read %cell[%c0], %padding : memref<1xi32>, vector<2xi32>
    %swapped = vector.shuffle %v, %v [1, 0] : vector<2xi32>, vector<2xi32>
    vector.transfer_write %swapped, %cell[%c0] : vector<2xi32>, memref<1xi32>
  }
  return
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.structured.hoist_redundant_vector_transfers %op : (!op) -> !op
    transform.yield
  }
}
