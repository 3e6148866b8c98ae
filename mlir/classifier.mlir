// A small image classifier in tosa: a convolution, a ReLU6 and a dense layer.
func.func @classifier(%image: tensor<1x28x28x1xf32>, %filters: tensor<8x3x3x1xf32>, %bias: tensor<8xf32>,
                      %weights: tensor<1x1568x10xf32>) -> tensor<1x1x10xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %features = tosa.conv2d %image, %filters, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>}
      : (tensor<1x28x28x1xf32>, tensor<8x3x3x1xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>)
      -> tensor<1x14x14x8xf32>
  %active = tosa.clamp %features {min_val = 0.0 : f32, max_val = 6.0 : f32}
      : (tensor<1x14x14x8xf32>) -> tensor<1x14x14x8xf32>
  %shape = tosa.const_shape {values = dense<[1, 1, 1568]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %flat = tosa.reshape %active, %shape : (tensor<1x14x14x8xf32>, !tosa.shape<3>) -> tensor<1x1x1568xf32>
  %scores = tosa.matmul %flat, %weights, %zero, %zero
      : (tensor<1x1x1568xf32>, tensor<1x1568x10xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x10xf32>
  return %scores : tensor<1x1x10xf32>
}
