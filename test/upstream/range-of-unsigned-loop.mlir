// The range of an induction variable is inferred from signed bounds, also in an unsigned loop.

// RUN: %confirm --int-range-optimizations %s

func.func @last_sign() -> i8 {
  %from = arith.constant 126 : i8
  %to = arith.constant 130 : i8
  %step = arith.constant 1 : i8
  %divisor = arith.constant 64 : i8
  %last = scf.for unsigned %i = %from to %to step %step iter_args(%previous = %from) -> i8 : i8 {
    %quotient = arith.divsi %i, %divisor : i8
    scf.yield %quotient : i8
  }
  return %last : i8
}
