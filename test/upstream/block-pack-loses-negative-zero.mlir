// The padding adds products of zeros to each sum, which turns -0.0 into 0.0.

// RUN: %refute --linalg-block-pack-matmul=block-factors=2,2,2 %s

func.func @matmul(%a: tensor<2x1xf32>, %b: tensor<1x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x1xf32>, tensor<1x2xf32>)
      outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
