// Two dense layers with a ReLU between them.
#matrix = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>
func.func @network(%x: tensor<4x16xf32>, %w1: tensor<16x32xf32>, %bias: tensor<32xf32>, %w2: tensor<32x8xf32>) -> tensor<4x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x32xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x32xf32>) -> tensor<4x32xf32>
  %sums = linalg.matmul ins(%x, %w1 : tensor<4x16xf32>, tensor<16x32xf32>) outs(%start : tensor<4x32xf32>) -> tensor<4x32xf32>
  %hidden = linalg.generic {indexing_maps = [#matrix, #row, #matrix], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %bias : tensor<4x32xf32>, tensor<32xf32>) outs(%empty : tensor<4x32xf32>) {
  ^bb0(%sum: f32, %b: f32, %unused: f32):
    %shifted = arith.addf %sum, %b : f32
    %relu = arith.maximumf %shifted, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<4x32xf32>
  %empty2 = tensor.empty() : tensor<4x8xf32>
  %start2 = linalg.fill ins(%zero : f32) outs(%empty2 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %y = linalg.matmul ins(%hidden, %w2 : tensor<4x32xf32>, tensor<32x8xf32>) outs(%start2 : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}
