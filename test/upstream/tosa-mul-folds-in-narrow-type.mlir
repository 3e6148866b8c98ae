// A product of i8 constants is folded in 8 bits, although its result is an i32.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 10000.
// CHECK: target: result #0[0] = 16

func.func @square() -> tensor<1xi32> {
  %x = "tosa.const"() {values = dense<100> : tensor<1xi8>} : () -> tensor<1xi8>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.mul %x, %x, %shift : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
