// Above 64 bits, the expansion of floordivsi adds 2^64 - 1 where it means -1.

// RUN: %replay --arith-expand %s | FileCheck %s
// The right value is -1 : -1.
// CHECK: target: result #0 = 0 : -1 in

func.func @floor(%a: i128, %b: i128) -> i128 {
  %quotient = arith.floordivsi %a, %b : i128
  return %quotient : i128
}
