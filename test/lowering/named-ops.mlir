// Named linalg ops become generic ones and come back, and become loops of each kind.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --linalg-generalize-named-ops | FileCheck %s --check-prefix=GENERIC
// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --linalg-generalize-named-ops --linalg-specialize-generic-ops | FileCheck %s
// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --one-shot-bufferize --convert-linalg-to-loops | FileCheck %s --check-prefix=LOOPS
// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --one-shot-bufferize --convert-linalg-to-parallel-loops \
// RUN:   | FileCheck %s --check-prefix=LOOPS

// GENERIC-NOT: linalg.matmul
// CHECK: linalg.matmul
// LOOPS-NOT: linalg.

func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>)
    -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @widening(%a: tensor<2x3x4xi8>, %b: tensor<2x4x5xi8>, %c: tensor<2x3x5xi32>)
    -> tensor<2x3x5xi32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<2x3x4xi8>, tensor<2x4x5xi8>)
      outs(%c : tensor<2x3x5xi32>) -> tensor<2x3x5xi32>
  return %r : tensor<2x3x5xi32>
}

func.func @convolution(%image: tensor<1x9x9x3xf32>, %filter: tensor<3x3x3x4xf32>,
                       %out: tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%image, %filter : tensor<1x9x9x3xf32>, tensor<3x3x3x4xf32>)
      outs(%out : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
  return %r : tensor<1x4x4x4xf32>
}

func.func @pooling(%image: tensor<1x8x8x2xf32>, %out: tensor<1x7x7x2xf32>) -> tensor<1x7x7x2xf32> {
  %window = tensor.empty() : tensor<2x2xf32>
  %r = linalg.pooling_nhwc_max ins(%image, %window : tensor<1x8x8x2xf32>, tensor<2x2xf32>)
      outs(%out : tensor<1x7x7x2xf32>) -> tensor<1x7x7x2xf32>
  return %r : tensor<1x7x7x2xf32>
}

func.func @center(%x: tensor<6x10xf32>) -> tensor<10x6xf32> {
  %zero = arith.constant 0.0 : f32
  %column = tensor.empty() : tensor<6xf32>
  %matrix = tensor.empty() : tensor<6x10xf32>
  %turned = tensor.empty() : tensor<10x6xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<6xf32>) -> tensor<6xf32>
  %sums = linalg.reduce { arith.addf } ins(%x : tensor<6x10xf32>) outs(%zeros : tensor<6xf32>)
      dimensions = [1]
  %spread = linalg.broadcast ins(%sums : tensor<6xf32>) outs(%matrix : tensor<6x10xf32>)
      dimensions = [1]
  %centered = linalg.sub ins(%x, %spread : tensor<6x10xf32>, tensor<6x10xf32>)
      outs(%matrix : tensor<6x10xf32>) -> tensor<6x10xf32>
  %r = linalg.transpose ins(%centered : tensor<6x10xf32>) outs(%turned : tensor<10x6xf32>)
      permutation = [1, 0]
  return %r : tensor<10x6xf32>
}
