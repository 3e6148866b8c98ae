// Above 64 bits, the expansion of floordivsi adds 2^64 - 1 where it means -1.

// RUN: %exit 1 hec opt --arith-expand %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @floor(%a: i128, %b: i128) -> i128 {
  %quotient = arith.floordivsi %a, %b : i128
  return %quotient : i128
}
