// The variable is compared after a step that wraps, so the loop runs past its trip count.

// RUN: %exit 1 hec opt --convert-scf-to-cf %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @last() -> i8 {
  %from = arith.constant 100 : i8
  %to = arith.constant 125 : i8
  %step = arith.constant 21 : i8
  %0 = scf.for %i = %from to %to step %step iter_args(%last = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %0 : i8
}
