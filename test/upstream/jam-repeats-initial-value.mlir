// Each copy of a reduction starts from the initial value, so it is counted four times.

// RUN: %confirm --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))' %s

func.func @sum(%a: memref<4xi32>, %start: i32) -> i32 {
  %total = affine.for %i = 0 to 4 iter_args(%sum = %start) -> i32 {
    %v = affine.load %a[%i] : memref<4xi32>
    %next = arith.addi %sum, %v : i32
    affine.yield %next : i32
  }
  return %total : i32
}
