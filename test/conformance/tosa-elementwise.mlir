// RUN: %conform %s %t --first=%from_tosa

// each OP: add | sub | maximum | minimum | intdiv
// with %a, %b: 0 | -1 | 7 | -2147483648
// skips: 11 undefined
func.func @integers(%a: i32, %b: i32) -> tensor<i32> {
  %x = tensor.from_elements %a : tensor<i32>
  %y = tensor.from_elements %b : tensor<i32>
  %0 = tosa.$OP %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// each OP, T, R: add, f32, f32 | sub, f16, f16 | equal, f32, i1 | greater, f32, i1 |
//   greater_equal, f32, i1 | equal, i32, i1 | greater, i32, i1 | greater_equal, i32, i1 |
//   bitwise_and, i8, i8 | bitwise_or, i8, i8 | bitwise_xor, i8, i8 | logical_and, i1, i1 |
//   logical_or, i1, i1 | logical_xor, i1, i1
func.func @broadcast(%a: tensor<4x1x$T>, %b: tensor<1x5x$T>) -> tensor<4x5x$R> {
  %0 = tosa.$OP %a, %b : (tensor<4x1x$T>, tensor<1x5x$T>) -> tensor<4x5x$R>
  return %0 : tensor<4x5x$R>
}

// with %a: 1 | 3
// with %b: 1 | 2 | 3
// skips: 4 undefined
func.func @dynamic_broadcast(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = tosa.sub %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// each OP: maximum | minimum
// each MODE: PROPAGATE | IGNORE
// with %a, %b: [nan, 1.0, -inf] | [-2.0, nan, -inf]
func.func @extremum(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %0 = tosa.$OP %a, %b {nan_mode = $MODE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// each T, LOW, HIGH, MODE: f32, -0.5, 2.0, PROPAGATE | f32, 0.25, 1.0, IGNORE | i8, -3, 5, PROPAGATE
func.func @clamp(%a: tensor<16x$T>) -> tensor<16x$T> {
  %0 = tosa.clamp %a {min_val = $LOW : $T, max_val = $HIGH : $T, nan_mode = $MODE}
      : (tensor<16x$T>) -> tensor<16x$T>
  return %0 : tensor<16x$T>
}

func.func @select(%c: tensor<3x1xi1>, %a: tensor<3x2xf32>, %b: tensor<1x2xf32>) -> tensor<3x2xf32> {
  %0 = tosa.select %c, %a, %b : (tensor<3x1xi1>, tensor<3x2xf32>, tensor<1x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// each T, R: f32, f32 | i8, i32 | i16, i32 | i32, i32
func.func @mul(%a: tensor<8x$T>, %b: tensor<8x$T>) -> tensor<8x$R> {
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.mul %a, %b, %shift : (tensor<8x$T>, tensor<8x$T>, tensor<1xi8>) -> tensor<8x$R>
  return %0 : tensor<8x$R>
}

// each SHIFT: 1 | 20
// with %a, %b: 3 | -7 | 2147483647
// skips: 6 undefined
func.func @mul_with_shift(%a: i32, %b: i32) -> tensor<1xi32> {
  %x = tensor.from_elements %a : tensor<1xi32>
  %y = tensor.from_elements %b : tensor<1xi32>
  %shift = "tosa.const"() {values = dense<$SHIFT> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.mul %x, %y, %shift : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// each OP, ROUND: logical_left_shift, {} | logical_right_shift, {} |
//   arithmetic_right_shift, {round = false} | arithmetic_right_shift, {round = true}
// with %a: [1, -1, 6, -7, -128, 127]
// with %by: -1 | 0 | 1 | 2 | 7 | 8
// skips: 8 undefined
func.func @shift(%a: tensor<6xi8>, %by: i8) -> tensor<6xi8> {
  %b = tensor.from_elements %by : tensor<1xi8>
  %0 = tosa.$OP %a, %b $ROUND : (tensor<6xi8>, tensor<1xi8>) -> tensor<6xi8>
  return %0 : tensor<6xi8>
}

// each OP, T: abs, i32 | abs, f32 | bitwise_not, i8 | logical_not, i1 | clz, i32 | ceil, f32 |
//   floor, f32 | identity, f32
// skips: 1 undefined
func.func @unary(%a: $T) -> tensor<$T> {
  %x = tensor.from_elements %a : tensor<$T>
  %0 = tosa.$OP %x : (tensor<$T>) -> tensor<$T>
  return %0 : tensor<$T>
}

// each OP: cos | erf | exp | log | reciprocal | rsqrt | sigmoid | sin | tanh
// with %a: [0.3, 1.0, 2.5]
func.func @function(%a: tensor<3xf32>) -> tensor<3xf32> {
  %0 = tosa.$OP %a : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// with %a: -1.0 | 0.0 | 2.5
// with %b: -0.3 | 0.0 | 2.0
// skips: 5 undefined
func.func @pow(%a: f32, %b: f32) -> tensor<f32> {
  %x = tensor.from_elements %a : tensor<f32>
  %y = tensor.from_elements %b : tensor<f32>
  %0 = tosa.pow %x, %y : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// each T, FROM, TO: f32, 0.0, 0.0 | i32, 0, 0 | i8, 0, 0 | i8, 100, -5
// skips: 1 undefined
func.func @negate(%a: $T) -> tensor<1x$T> {
  %x = tensor.from_elements %a : tensor<1x$T>
  %from = "tosa.const"() {values = dense<$FROM> : tensor<1x$T>} : () -> tensor<1x$T>
  %to = "tosa.const"() {values = dense<$TO> : tensor<1x$T>} : () -> tensor<1x$T>
  %0 = tosa.negate %x, %from, %to : (tensor<1x$T>, tensor<1x$T>, tensor<1x$T>) -> tensor<1x$T>
  return %0 : tensor<1x$T>
}

// each T, R: i1, i8 | i8, i1 | i8, i32 | i32, i8 | i32, f32 | i16, f16 | f32, f16 | f16, f32 |
//   f32, i8 | f32, i32 | f16, i8 | f16, i32
// skips: 4 undefined
func.func @cast(%a: $T) -> tensor<$R> {
  %x = tensor.from_elements %a : tensor<$T>
  %0 = tosa.cast %x : (tensor<$T>) -> tensor<$R>
  return %0 : tensor<$R>
}

// each MODE: SINGLE_ROUND | DOUBLE_ROUND
// with %a: 5 | -6 | 1073741823
// with %shift: 2 | 31 | 33
// skips: 6 undefined
func.func @apply_scale(%a: i32, %shift: i8) -> i32 {
  %multiplier = arith.constant 1518500250 : i32
  %0 = tosa.apply_scale %a, %multiplier, %shift {rounding_mode = $MODE} : (i32, i32, i8) -> i32
  return %0 : i32
}

// each MODE: SINGLE_ROUND | DOUBLE_ROUND
func.func @rescale_channels(%a: tensor<4x2xi32>) -> tensor<4x2xi8> {
  %multipliers = "tosa.const"() {values = dense<[1518500250, 2147483647]> : tensor<2xi32>}
      : () -> tensor<2xi32>
  %shifts = "tosa.const"() {values = dense<[32, 33]> : tensor<2xi8>} : () -> tensor<2xi8>
  %from = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %to = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.rescale %a, %multipliers, %shifts, %from, %to {scale32 = true, rounding_mode = $MODE,
      per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<4x2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4x2xi8>
  return %0 : tensor<4x2xi8>
}

// each IN, OUT: false, false | true, false | false, true
func.func @rescale(%a: tensor<12xi8>) -> tensor<12xi8> {
  %multiplier = "tosa.const"() {values = dense<19689> : tensor<1xi16>} : () -> tensor<1xi16>
  %shift = "tosa.const"() {values = dense<14> : tensor<1xi8>} : () -> tensor<1xi8>
  %from = "tosa.const"() {values = dense<-100> : tensor<1xi8>} : () -> tensor<1xi8>
  %to = "tosa.const"() {values = dense<-22> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.rescale %a, %multiplier, %shift, %from, %to {scale32 = false,
      rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = $IN, output_unsigned = $OUT}
      : (tensor<12xi8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<12xi8>
  return %0 : tensor<12xi8>
}

// each T, N, R: i8, 256, i8 | i16, 513, i32
func.func @table(%a: tensor<12x$T>) -> tensor<12x$R> {
  %table = tensor.generate {
  ^bb0(%i: index):
    %square = index.mul %i, %i
    %scattered = affine.apply affine_map<(n) -> (n mod 251 - 125)>(%square)
    %entry = arith.index_cast %scattered : index to $T
    tensor.yield %entry : $T
  } : tensor<${N}x$T>
  %0 = tosa.table %a, %table : (tensor<12x$T>, tensor<${N}x$T>) -> tensor<12x$R>
  return %0 : tensor<12x$R>
}
