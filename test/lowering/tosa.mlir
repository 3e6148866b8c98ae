// tosa becomes linalg, arith, tensor and scf. The pool's lowering starts from a finite number, which
// is right only after the clamp.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error --hec-timeout=60 %s \
// RUN:   --pass-pipeline='builtin.module('%from_tosa')' | FileCheck %s

// CHECK-NOT: tosa.

func.func @layer(%image: tensor<1x9x9x3xf32>, %weights: tensor<4x3x3x3xf32>, %bias: tensor<4xf32>)
    -> tensor<1x4x5x5xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %sums = tosa.conv2d %image, %weights, %bias, %zero, %zero {acc_type = f32,
      pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x9x9x3xf32>, tensor<4x3x3x3xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>)
      -> tensor<1x9x9x4xf32>
  %active = tosa.clamp %sums {min_val = 0.0 : f32, max_val = 6.0 : f32}
      : (tensor<1x9x9x4xf32>) -> tensor<1x9x9x4xf32>
  %pooled = tosa.max_pool2d %active {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>,
      stride = array<i64: 2, 2>} : (tensor<1x9x9x4xf32>) -> tensor<1x5x5x4xf32>
  %0 = tosa.transpose %pooled {perms = array<i32: 0, 3, 1, 2>} : (tensor<1x5x5x4xf32>) -> tensor<1x4x5x5xf32>
  return %0 : tensor<1x4x5x5xf32>
}

func.func @quantized(%a: tensor<1x16x32xi8>, %b: tensor<1x32x8xi8>) -> tensor<1x16x8xi8> {
  %point = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %multiplier = "tosa.const"() {values = dense<1518500250> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<38> : tensor<1xi8>} : () -> tensor<1xi8>
  %sums = tosa.matmul %a, %b, %point, %point
      : (tensor<1x16x32xi8>, tensor<1x32x8xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x16x8xi32>
  %0 = tosa.rescale %sums, %multiplier, %shift, %zero, %point {scale32 = true, per_channel = false,
      rounding_mode = DOUBLE_ROUND, input_unsigned = false, output_unsigned = false}
      : (tensor<1x16x8xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x16x8xi8>
  return %0 : tensor<1x16x8xi8>
}

func.func @dynamic(%a: tensor<?x4xf32>, %b: tensor<?x1xf32>) -> tensor<?x1xf32> {
  %difference = tosa.sub %a, %b : (tensor<?x4xf32>, tensor<?x1xf32>) -> tensor<?x4xf32>
  %0 = tosa.reduce_sum %difference {axis = 1 : i32} : (tensor<?x4xf32>) -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}
