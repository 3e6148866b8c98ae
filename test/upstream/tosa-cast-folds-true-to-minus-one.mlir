// A cast of true to a float is folded to -1.0.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 1.0.
// CHECK: target: result #0[0] = -1,

func.func @number() -> tensor<1xf32> {
  %true = "tosa.const"() {values = dense<true> : tensor<1xi1>} : () -> tensor<1xi1>
  %0 = tosa.cast %true : (tensor<1xi1>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
