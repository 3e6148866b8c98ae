// tosa.add of 0.0 is folded away, which keeps -0.0. The pseudocode and the lowering give 0.0.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 0.0.
// CHECK: target: result #0[0] = -0,

func.func @plus_zero(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %0 = tosa.add %x, %zero : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
