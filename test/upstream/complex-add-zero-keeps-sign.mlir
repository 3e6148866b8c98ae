// z + (0, 0) is folded to z, which keeps a part that is -0.0.

// RUN: %exit 1 hec opt --canonicalize %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @plus_zero(%z: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %sum = complex.add %z, %zero : complex<f32>
  return %sum : complex<f32>
}
