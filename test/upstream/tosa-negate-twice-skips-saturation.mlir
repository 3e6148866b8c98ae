// Two negations cancel, although the first saturates -128 to 127.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is -127.
// CHECK: target: result #0[0] = -128

func.func @twice(%x: tensor<1xi8>) -> tensor<1xi8> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.negate %x, %zero, %zero : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  %1 = tosa.negate %0, %zero, %zero : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  return %1 : tensor<1xi8>
}
