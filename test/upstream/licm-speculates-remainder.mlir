// remui by n is hoisted out of a loop that is empty for n=0, so the target divides by zero.

// RUN: %confirm --loop-invariant-code-motion %s

func.func @licm_speculates_remainder(%x: i32, %n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %c0) -> (i32) : i32 {
    %m = arith.remui %x, %n : i32
    %s = arith.addi %acc, %m : i32
    scf.yield %s : i32
  }
  return %r : i32
}
