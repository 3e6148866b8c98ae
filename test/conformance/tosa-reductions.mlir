// RUN: %conform %s %t --first=%from_tosa

// each OP, T: all, i1 | any, i1 | max, i8 | min, i8 | sum, i32 | sum, f32 | product, f32
// each AXIS, R: 0, 1x3 | 1, 2x1
// skips: 8 open
func.func @reduce(%a: tensor<2x3x$T>) -> tensor<${R}x$T> {
  %0 = tosa.reduce_$OP %a {axis = $AXIS : i32} : (tensor<2x3x$T>) -> tensor<${R}x$T>
  return %0 : tensor<${R}x$T>
}

// each OP: max | min
// each MODE: PROPAGATE | IGNORE
// with %a: [1.0, nan, -2.0, nan, nan, nan, 3.0, inf, -inf]
func.func @reduce_with_nans(%a: tensor<3x3xf32>) -> tensor<3x1xf32> {
  %0 = tosa.reduce_$OP %a {axis = 1 : i32, nan_mode = $MODE} : (tensor<3x3xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// each OP: max | min
// with %a: [inf, inf] | [-inf, -inf]
func.func @reduce_infinities(%a: tensor<2xf32>) -> tensor<1xf32> {
  %0 = tosa.reduce_$OP %a {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}

// each AXIS: 0 | 1
func.func @argmax(%a: tensor<4x4xi8>) -> tensor<4xi32> {
  %0 = tosa.argmax %a {axis = $AXIS : i32} : (tensor<4x4xi8>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// each MODE: PROPAGATE | IGNORE
// with %a: [1.0, nan, 2.0, nan, nan, nan, -0.0, 0.0, -1.0]
func.func @argmax_with_nans(%a: tensor<3x3xf32>) -> tensor<3xi32> {
  %0 = tosa.argmax %a {axis = 1 : i32, nan_mode = $MODE} : (tensor<3x3xf32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// each T, R, X, Y: f32, f32, 0.0, 0.0 | i8, i32, 3, -2
// skips: 2 open
func.func @matmul(%a: tensor<2x2x3x$T>, %b: tensor<2x3x2x$T>) -> tensor<2x2x2x$R> {
  %x = "tosa.const"() {values = dense<$X> : tensor<1x$T>} : () -> tensor<1x$T>
  %y = "tosa.const"() {values = dense<$Y> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.matmul %a, %b, %x, %y
      : (tensor<2x2x3x$T>, tensor<2x3x2x$T>, tensor<1x$T>, tensor<1x$T>) -> tensor<2x2x2x$R>
  return %0 : tensor<2x2x2x$R>
}

// each T, R, X, Y, BOUND: f32, f32, 0.0, 0.0, true | i8, i32, 3, -2, false
// each PAD, STRIDE, DILATION, SIZES: 0, 1, 2, 3x2 | 2, 2, 1, 3x3
// skips: 4 open | 2 undefined
func.func @conv2d(%a: tensor<1x4x4x2x$T>, %w: tensor<2x2x2x2x$T>, %bias: tensor<2x$R>) -> tensor<1x${SIZES}x2x$R> {
  %x = "tosa.const"() {values = dense<$X> : tensor<1x$T>} : () -> tensor<1x$T>
  %y = "tosa.const"() {values = dense<$Y> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.conv2d %a, %w, %bias, %x, %y {acc_type = $R, local_bound = $BOUND,
      pad = array<i64: $PAD, 0, 0, 0>, stride = array<i64: $STRIDE, 1>, dilation = array<i64: 1, $DILATION>}
      : (tensor<1x4x4x2x$T>, tensor<2x2x2x2x$T>, tensor<2x$R>, tensor<1x$T>, tensor<1x$T>)
      -> tensor<1x${SIZES}x2x$R>
  return %0 : tensor<1x${SIZES}x2x$R>
}

// each T, R, X, Y, BOUND: f32, f32, 0.0, 0.0, true | i8, i32, 3, -2, false
// each PAD, STRIDE, DILATION, SIZES: 0, 1, 2, 3x2 | 2, 2, 1, 3x3
// skips: 4 open | 4 undefined
func.func @depthwise_conv2d(%a: tensor<1x4x4x2x$T>, %w: tensor<2x2x2x2x$T>, %bias: tensor<4x$R>) -> tensor<1x${SIZES}x4x$R> {
  %x = "tosa.const"() {values = dense<$X> : tensor<1x$T>} : () -> tensor<1x$T>
  %y = "tosa.const"() {values = dense<$Y> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.depthwise_conv2d %a, %w, %bias, %x, %y {acc_type = $R, local_bound = $BOUND,
      pad = array<i64: 0, $PAD, 0, 0>, stride = array<i64: $STRIDE, 1>, dilation = array<i64: 1, $DILATION>}
      : (tensor<1x4x4x2x$T>, tensor<2x2x2x2x$T>, tensor<4x$R>, tensor<1x$T>, tensor<1x$T>)
      -> tensor<1x${SIZES}x4x$R>
  return %0 : tensor<1x${SIZES}x4x$R>
}

// each T, R, X, Y, BOUND, PAD, STRIDE, DILATION, SIZES: f32, f32, 0.0, 0.0, true, 0, 1, 2, 1x2x1 |
//   i8, i32, 3, -2, false, 2, 2, 1, 2x2x2
// skips: 2 open
func.func @conv3d(%a: tensor<1x2x2x3x1x$T>, %w: tensor<2x2x1x2x1x$T>, %bias: tensor<1x$R>) -> tensor<1x${SIZES}x2x$R> {
  %x = "tosa.const"() {values = dense<$X> : tensor<1x$T>} : () -> tensor<1x$T>
  %y = "tosa.const"() {values = dense<$Y> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.conv3d %a, %w, %bias, %x, %y {acc_type = $R, local_bound = $BOUND,
      pad = array<i64: $PAD, 0, 0, 0, 0, 0>, stride = array<i64: $STRIDE, 1, 1>,
      dilation = array<i64: 1, 1, $DILATION>}
      : (tensor<1x2x2x3x1x$T>, tensor<2x2x1x2x1x$T>, tensor<1x$R>, tensor<1x$T>, tensor<1x$T>)
      -> tensor<1x${SIZES}x2x$R>
  return %0 : tensor<1x${SIZES}x2x$R>
}

// each T, R, X, Y, BOUND, PAD, STRIDE, SIZES: f32, f32, 0.0, 0.0, true, 0, 2, 4x3 |
//   i8, i32, 3, -2, false, 1, 1, 4x3
// skips: 2 open | 1 undefined
func.func @transpose_conv2d(%a: tensor<1x2x2x2x$T>, %w: tensor<2x2x2x2x$T>, %bias: tensor<2x$R>) -> tensor<1x${SIZES}x2x$R> {
  %x = "tosa.const"() {values = dense<$X> : tensor<1x$T>} : () -> tensor<1x$T>
  %y = "tosa.const"() {values = dense<$Y> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.transpose_conv2d %a, %w, %bias, %x, %y {acc_type = $R, local_bound = $BOUND,
      out_pad = array<i64: $PAD, 0, 0, 0>, stride = array<i64: $STRIDE, 1>}
      : (tensor<1x2x2x2x$T>, tensor<2x2x2x2x$T>, tensor<2x$R>, tensor<1x$T>, tensor<1x$T>)
      -> tensor<1x${SIZES}x2x$R>
  return %0 : tensor<1x${SIZES}x2x$R>
}

// each T, ACC, X, Y: f32, f32, 0.0, 0.0 | i8, i32, 3, -2
// each KERNEL, PAD, STRIDE, SIZES: 2, 0, 1, 3x3 | 3, 1, 2, 2x3
// skips: 4 open
func.func @avg_pool2d(%a: tensor<1x4x3x1x$T>) -> tensor<1x${SIZES}x1x$T> {
  %x = "tosa.const"() {values = dense<$X> : tensor<1x$T>} : () -> tensor<1x$T>
  %y = "tosa.const"() {values = dense<$Y> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.avg_pool2d %a, %x, %y {acc_type = $ACC, kernel = array<i64: $KERNEL, 2>,
      pad = array<i64: $PAD, 0, 0, 1>, stride = array<i64: $STRIDE, 1>}
      : (tensor<1x4x3x1x$T>, tensor<1x$T>, tensor<1x$T>) -> tensor<1x${SIZES}x1x$T>
  return %0 : tensor<1x${SIZES}x1x$T>
}

// each KERNEL, PAD, STRIDE, SIZES: 2, 0, 1, 3x3 | 3, 1, 2, 2x3
func.func @max_pool2d(%a: tensor<1x4x3x1xi8>) -> tensor<1x${SIZES}x1xi8> {
  %0 = tosa.max_pool2d %a {kernel = array<i64: $KERNEL, 2>, pad = array<i64: $PAD, 0, 0, 1>,
      stride = array<i64: $STRIDE, 1>} : (tensor<1x4x3x1xi8>) -> tensor<1x${SIZES}x1xi8>
  return %0 : tensor<1x${SIZES}x1xi8>
}

// each MODE: PROPAGATE | IGNORE
// with %a: [1.0, nan, -2.0, -3.0]
func.func @max_pool2d_with_nans(%a: tensor<1x4x1x1xf32>) -> tensor<1x3x1x1xf32> {
  %0 = tosa.max_pool2d %a {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>, nan_mode = $MODE} : (tensor<1x4x1x1xf32>) -> tensor<1x3x1x1xf32>
  return %0 : tensor<1x3x1x1xf32>
}

// each INVERSE: false | true
// with %re: [1.0, 2.0, -0.5, 4.0]
// with %im: [0.5, -3.0, 1.0, 0.25]
func.func @fft2d(%re: tensor<1x1x4xf32>, %im: tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>) {
  %0, %1 = tosa.fft2d %re, %im {inverse = $INVERSE, local_bound = $INVERSE}
      : (tensor<1x1x4xf32>, tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>)
  return %0, %1 : tensor<1x1x4xf32>, tensor<1x1x4xf32>
}

// each BOUND: false | true
// with %re: [1.0, 2.0, -0.5, 4.0, 0.5, -3.0, 1.0, 0.25]
func.func @rfft2d(%re: tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>) {
  %0, %1 = tosa.rfft2d %re {local_bound = $BOUND}
      : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  return %0, %1 : tensor<1x2x3xf32>, tensor<1x2x3xf32>
}
