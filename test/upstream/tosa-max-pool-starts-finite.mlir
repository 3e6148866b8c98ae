// max_pool2d starts from -FLT_MAX, which a window of -inf then gives.

// RUN: %replay --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named))' %s | FileCheck %s
// The right value is -inf.
// CHECK: target: result #0[0, 0, 0, 0] = -3.40282e+38

func.func @pool(%image: tensor<1x2x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %0 = tosa.max_pool2d %image {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>} : (tensor<1x2x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}
