// z + (0, 0) is folded to z, which keeps a part that is -0.0.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 0.0.
// CHECK: target: result #0[0] = -0,

func.func @plus_zero(%z: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %sum = complex.add %z, %zero : complex<f32>
  return %sum : complex<f32>
}
