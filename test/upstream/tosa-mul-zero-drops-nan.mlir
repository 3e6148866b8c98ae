// tosa.mul by 0.0 is folded to 0.0, also for a NaN or an infinity.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is NaN.
// CHECK: target: result #0[0] = 0,

func.func @times_zero() -> tensor<1xf32> {
  %nan = arith.constant 0x7FC00000 : f32
  %x = tensor.from_elements %nan : tensor<1xf32>
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.mul %x, %zero, %shift : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
