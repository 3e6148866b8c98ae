// argmax starts from -FLT_MAX, so that value does not win over an earlier -inf.

// RUN: %replay --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s | FileCheck %s
// The right value is 1.
// CHECK: target: result #0[] = 0

func.func @position(%x: f32) -> tensor<i32> {
  %least = arith.constant 0xFF800000 : f32
  %row = tensor.from_elements %least, %x : tensor<2xf32>
  %0 = tosa.argmax %row {axis = 0 : i32} : (tensor<2xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}
