// A product with -1 is folded into the bounds and the step, which becomes negative.

// RUN: %confirm --scf-for-loop-range-folding %s

func.func @reverse() {
  %c-1 = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %negated = arith.muli %i, %c-1 : index
    %at = arith.addi %negated, %c3 : index
    vector.print %at : index
  }
  return
}
