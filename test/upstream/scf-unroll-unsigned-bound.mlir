// The i8 bound 130 of an unsigned loop is read as negative, the epilogue is dropped and 10
// iterations become 12.

// RUN: %confirm --test-loop-unrolling=unroll-factor=3 %s

func.func @scf_unroll_unsigned_bound(%x: i32) -> i32 {
  %lo = arith.constant 120 : i8
  %hi = arith.constant 130 : i8
  %step = arith.constant 1 : i8
  %c1 = arith.constant 1 : i32
  %r = scf.for unsigned %i = %lo to %hi step %step iter_args(%count = %x) -> (i32) : i8 {
    %s = arith.addi %count, %c1 : i32
    scf.yield %s : i32
  }
  return %r : i32
}
