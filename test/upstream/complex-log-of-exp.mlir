// log(exp(z)) is folded to z, although the logarithm's angle lies between -pi and pi.

// RUN: %exit 1 hec opt --canonicalize %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @wrap_angle(%z: complex<f32>) -> complex<f32> {
  %power = complex.exp %z : complex<f32>
  %log = complex.log %power : complex<f32>
  return %log : complex<f32>
}
