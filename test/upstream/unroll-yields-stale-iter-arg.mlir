// In a full unrolling, an iter_arg that is yielded in another position is not renamed in the
// copies.

// RUN: %confirm --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=-1}))' %s

func.func @fibonacci(%x: i32, %y: i32) -> i32 {
  %results:2 = affine.for %i = 0 to 3 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    %sum = arith.addi %a, %b : i32
    affine.yield %b, %sum : i32, i32
  }
  return %results#0 : i32
}
