// max_pool2d starts from -FLT_MAX, which a window of -inf then gives.

// RUN: %exit 1 hec opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named))' %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @pool(%image: tensor<1x2x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %0 = tosa.max_pool2d %image {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>} : (tensor<1x2x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}
