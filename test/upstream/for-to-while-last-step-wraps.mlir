// The variable is compared after a step that wraps, as in convert-scf-to-cf.

// RUN: %replay --scf-for-to-while %s | FileCheck %s
// The right value is 121.
// CHECK: target: result #0 = 105

func.func @last() -> i8 {
  %from = arith.constant 100 : i8
  %to = arith.constant 125 : i8
  %step = arith.constant 21 : i8
  %0 = scf.for %i = %from to %to step %step iter_args(%last = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %0 : i8
}
