// A zero point that is not constant is extended by its sign, also under input_unsigned or
// output_unsigned.

// RUN: %replay --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s | FileCheck %s
// The right value is -255.
// CHECK: target: result #0[0] = 1

func.func @center(%zero_point: tensor<1xi8>) -> tensor<1xi32> {
  %x = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %one = "tosa.const"() {values = dense<0x40000000> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<30> : tensor<1xi8>} : () -> tensor<1xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = tosa.rescale %x, %one, %shift, %zero_point, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
      per_channel = false, input_unsigned = true, output_unsigned = false}
      : (tensor<1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
