// The distance between constant bounds is taken in their own width, so an i8 loop from -100 to 100
// counts as empty.

// RUN: %confirm --canonicalize %s

func.func @last() -> i8 {
  %from = arith.constant -100 : i8
  %to = arith.constant 100 : i8
  %step = arith.constant 50 : i8
  %last = scf.for %i = %from to %to step %step iter_args(%previous = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %last : i8
}
