// RUN: %conform %s %t

// with %i: -1 | 0 | 1 | 2
// with %j: 0 | 2 | 3
// skips: 32 undefined
func.func @extract(%m: tensor<2x?xf32>, %i: index, %j: index) -> f32 {
  %0 = tensor.extract %m[%i, %j] : tensor<2x?xf32>
  return %0 : f32
}

// The original keeps its value.
// with %i: -1 | 0 | 1 | 2
// with %j: 0 | 2 | 3
// skips: 32 undefined
func.func @insert(%m: tensor<2x?xi8>, %i: index, %j: index) -> (tensor<2x?xi8>, tensor<2x?xi8>) {
  %mark = arith.constant 99 : i8
  %0 = tensor.insert %mark into %m[%i, %j] : tensor<2x?xi8>
  return %0, %m : tensor<2x?xi8>, tensor<2x?xi8>
}

// with %a, %b: 1 | -7
func.func @from_elements(%a: i8, %b: i8) -> (tensor<2x3xi8>, tensor<i8>) {
  %0 = tensor.from_elements %a, %b, %b, %a, %a, %b : tensor<2x3xi8>
  %1 = tensor.from_elements %b : tensor<i8>
  return %0, %1 : tensor<2x3xi8>, tensor<i8>
}

// with %a: -0.0 | 2.5
func.func @splat(%a: f16, %n: index) -> tensor<2x?xf16> {
  %0 = tensor.splat %a[%n] : tensor<2x?xf16>
  return %0 : tensor<2x?xf16>
}

func.func @generate(%n: index) -> tensor<?x2xindex> {
  %0 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %number = affine.linearize_index [%i, %j] by (10) : index
    tensor.yield %number : index
  } : tensor<?x2xindex>
  return %0 : tensor<?x2xindex>
}

// Only a tensor without cells is not poison.
// skips: 3 poison
func.func @empty(%n: index) -> tensor<2x?xi8> {
  %0 = tensor.empty(%n) : tensor<2x?xi8>
  return %0 : tensor<2x?xi8>
}

// with %m: 2x5 | 0x1
// with %axis: 0 | 1
func.func @dim_and_rank(%m: tensor<?x?xi8>, %axis: index) -> (index, index) {
  %0 = tensor.dim %m, %axis : tensor<?x?xi8>
  %1 = tensor.rank %m : tensor<?x?xi8>
  return %0, %1 : index, index
}

// with %m: 2x3 | 3x3
// skips: 4 undefined
func.func @cast(%m: tensor<?x3xi8>) -> tensor<2x?xi8> {
  %0 = tensor.cast %m : tensor<?x3xi8> to tensor<2x?xi8>
  return %0 : tensor<2x?xi8>
}

// MLIR does not lower it, and describes it as it does the other.
// natively tensor.bitcast: arith.bitcast
// each A, B: f32, i32 | i16, bf16
func.func @bitcast(%m: tensor<2x?x$A>) -> tensor<2x?x$B> {
  %0 = tensor.bitcast %m : tensor<2x?x$A> to tensor<2x?x$B>
  return %0 : tensor<2x?x$B>
}

// each SLICE, T: [1, %i] [2, %n] [1, 2], tensor<2x?xi32> | [%i, 0] [1, %n] [1, 3], tensor<?xi32> |
//   [2, 3] [%n, 1] [-1, %i], tensor<?xi32>
// with %i, %n: 0 | 1 | 2
// skips: 4 undefined
func.func @extract_slice(%m: tensor<3x4xi32>, %i: index, %n: index) -> $T {
  %0 = tensor.extract_slice %m$SLICE : tensor<3x4xi32> to $T
  return %0 : $T
}

// each SLICE, T: [1, %i] [2, 2] [1, 2], tensor<2x2xi32> | [%i, 0] [1, 2] [1, 3], tensor<2xi32> |
//   [0, 3] [2, 1] [%i, 1], tensor<2xi32>
// with %i: 1 | 2
// skips: 4 undefined
func.func @insert_slice(%part: $T, %m: tensor<3x4xi32>, %i: index) -> tensor<3x4xi32> {
  %0 = tensor.insert_slice %part into %m$SLICE : $T into tensor<3x4xi32>
  return %0 : tensor<3x4xi32>
}

// each PADDING: low[1, %n] high[%n, 0] | nofold low[%n, 0] high[0, 2]
// with %n: 0 | 2
func.func @pad(%m: tensor<2x?xi32>, %n: index) -> tensor<?x?xi32> {
  %0 = tensor.pad %m $PADDING {
  ^bb0(%i: index, %j: index):
    %number = affine.linearize_index [%i, %j] by (100) : index
    %cell = arith.index_cast %number : index to i32
    tensor.yield %cell : i32
  } : tensor<2x?xi32> to tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// each AXIS: 0 | 1
// with %b: 2x2 | 2x0 | 1x2
// skips: 8 undefined
func.func @concat(%a: tensor<2x2xi8>, %b: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %0 = tensor.concat dim($AXIS) %a, %b, %a
      : (tensor<2x2xi8>, tensor<?x?xi8>, tensor<2x2xi8>) -> tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

// each GROUPS, A, B: [[0, 1], [2]], tensor<2x?x2xi8>, tensor<?x2xi8> |
//   [[0], [1, 2]], tensor<2x?x2xi8>, tensor<2x?xi8> | [], tensor<1x1xi8>, tensor<i8>
func.func @collapse_shape(%t: $A) -> $B {
  %0 = tensor.collapse_shape %t $GROUPS : $A into $B
  return %0 : $B
}

// each GROUPS, SHAPE, T: [[0, 1], [2]], [%n, 2, 4], tensor<?x2x4xi8> |
//   [[0], [1, 2]], [%n, 2, 2], tensor<?x2x2xi8>
// with %m: 2x4 | 6x4
// with %n: 1 | 2 | 3
// skips: 36 undefined
func.func @expand_shape(%m: tensor<?x4xi8>, %n: index) -> $T {
  %0 = tensor.expand_shape %m $GROUPS output_shape $SHAPE : tensor<?x4xi8> into $T
  return %0 : $T
}

// each I: i32 | index
// with %shape: [3, 2] | [1, 6] | [2, 2]
// skips: 8 undefined
func.func @reshape(%m: tensor<2x3xi8>, %shape: tensor<2x$I>) -> tensor<?x?xi8> {
  %0 = tensor.reshape %m(%shape) : (tensor<2x3xi8>, tensor<2x$I>) -> tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}
