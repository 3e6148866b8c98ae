// With nan_mode IGNORE, a window of NaNs gives -FLT_MAX for NaN.

// RUN: %replay --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named))' %s | FileCheck %s
// The right value is NaN.
// CHECK: target: result #0[0, 0, 0, 0] = -3.40282e+38

func.func @pool() -> tensor<1x1x1x1xf32> {
  %image = arith.constant dense<0x7FC00000> : tensor<1x2x1x1xf32>
  %0 = tosa.max_pool2d %image {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>, nan_mode = IGNORE} : (tensor<1x2x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}
