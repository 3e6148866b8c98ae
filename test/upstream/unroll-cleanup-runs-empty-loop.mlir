// For n < 3 the cleanup loop starts below n and runs once although the source loop is empty.

// RUN: %confirm --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))' %s

func.func @unroll_cleanup_runs_empty_loop(%count: memref<1xi32>, %n: index) {
  %c1 = arith.constant 1 : i32
  affine.for %i = 3 to %n {
    %v = affine.load %count[0] : memref<1xi32>
    %w = arith.addi %v, %c1 : i32
    affine.store %w, %count[0] : memref<1xi32>
  }
  return
}
