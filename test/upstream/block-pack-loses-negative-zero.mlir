// The padding adds products of zeros to each sum, which turns -0.0 into 0.0.

// RUN: %refute --linalg-block-pack-matmul=block-factors=2,2,2 %s
// RUN: mlir-opt --linalg-block-pack-matmul=block-factors=2,2,2 %s \
// RUN:   --test-linalg-transform-patterns=test-decompose-linalg-pack \
// RUN:   --test-linalg-transform-patterns=test-decompose-tensor-unpack | %execute | FileCheck %s
// The right value is -0.
// CHECK: {{^0$}}

func.func @matmul(%a: tensor<2x1xf32>, %b: tensor<1x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x1xf32>, tensor<1x2xf32>)
      outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %a = arith.constant dense<-1.0> : tensor<2x1xf32>
  %b = arith.constant dense<0.0> : tensor<1x2xf32>
  %c = arith.constant dense<-0.0> : tensor<2x2xf32>
  %r = call @matmul(%a, %b, %c) : (tensor<2x1xf32>, tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %x = tensor.extract %r[%c0, %c0] : tensor<2x2xf32>
  vector.print %x : f32
  return
}
