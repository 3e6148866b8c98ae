// With from > to the split point falls below the upper bound, so the remainder loop runs once.

// RUN: %confirm --scf-for-loop-peeling %s

func.func @peel_last_runs_empty_loop(%from: index, %to: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %from to %to step %c4 iter_args(%count = %c0) -> (index) {
    %s = arith.addi %count, %c1 : index
    scf.yield %s : index
  }
  return %r : index
}
