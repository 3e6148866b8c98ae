// A sum that may wrap is folded into the bounds, which then cross.

// RUN: %confirm --scf-for-loop-range-folding %s

func.func @last(%base: index, %out: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %key = arith.addi %i, %base : index
    memref.store %key, %out[] : memref<index>
  }
  return
}
