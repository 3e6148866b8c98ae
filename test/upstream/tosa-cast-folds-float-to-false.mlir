// A cast of a float to i1 is folded as a conversion to a signed integer, so 1.0 gives false.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 1.
// CHECK: target: result #0[0] = 0

func.func @truth() -> tensor<1xi1> {
  %one = "tosa.const"() {values = dense<1.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %0 = tosa.cast %one : (tensor<1xf32>) -> tensor<1xi1>
  return %0 : tensor<1xi1>
}
