// The first iteration is peeled with no check that the loop has one.

// RUN: %confirm --scf-for-loop-peeling=peel-front=true %s

func.func @peel_front_runs_empty_loop(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> (index) {
    %s = arith.addi %count, %c1 : index
    scf.yield %s : index
  }
  return %r : index
}
