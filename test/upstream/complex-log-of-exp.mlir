// log(exp(z)) is folded to z, although the logarithm's angle lies between -pi and pi.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 8 - 2 pi.
// CHECK: target: result #0[1] = 8,

func.func @wrap_angle(%z: complex<f32>) -> complex<f32> {
  %power = complex.exp %z : complex<f32>
  %log = complex.log %power : complex<f32>
  return %log : complex<f32>
}
