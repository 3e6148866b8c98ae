// When the bounds cross, the trip count is negative and the epilogue runs.

// RUN: %confirm --test-loop-unrolling=unroll-factor=4 %s

func.func @count(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %total = scf.for %i = %c2 to %n step %c2 iter_args(%count = %c1) -> index {
    %next = arith.addi %count, %c1 : index
    scf.yield %next : index
  }
  return %total : index
}
