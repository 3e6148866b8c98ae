// RUN: %conform %s %t

// each A, B: i8, vector<2x3xi8> | vector<3xf32>, vector<2x3xf32> |
//   vector<2x1xi8>, vector<2x2x3xi8> | vector<i8>, vector<2xi8>
func.func @broadcast(%a: $A) -> $B {
  %0 = vector.broadcast %a : $A to $B
  return %0 : $B
}

// each A, B: vector<2x2xf32>, vector<2x2xi32> | vector<3xi16>, vector<3xf16>
func.func @bitcast(%a: $A) -> $B {
  %0 = vector.bitcast %a : $A to $B
  return %0 : $B
}

// each T: vector<3x2xi8> | vector<1x6x1xi8>
func.func @shape_cast(%m: vector<2x3xi8>) -> $T {
  %0 = vector.shape_cast %m : vector<2x3xi8> to $T
  return %0 : $T
}

// each ORDER, T: [2, 0, 1], vector<4x3x2xi8> | [1, 0, 2], vector<2x3x4xi8>
func.func @transpose(%cube: vector<3x2x4xi8>) -> $T {
  %0 = vector.transpose %cube, $ORDER : vector<3x2x4xi8> to $T
  return %0 : $T
}

// each AT, T: [1], vector<3xi8> | [0, 2], i8 | [1, %i], i8
// skips: 4 poison
func.func @extract(%m: vector<2x3xi8>, %i: index) -> $T {
  %0 = vector.extract %m$AT : $T from vector<2x3xi8>
  return %0 : $T
}

// each AT, T: [1], vector<3xi8> | [0, 2], i8 | [1, %i], i8
// with %i: 0 | 2 | 3
// skips: 28 poison
func.func @insert(%part: $T, %m: vector<2x3xi8>, %i: index) -> vector<2x3xi8> {
  %0 = vector.insert %part, %m$AT : $T into vector<2x3xi8>
  return %0 : vector<2x3xi8>
}

// each OFFSETS, SIZES, STRIDES, T: [1], [2], [1], vector<2x4xi8> |
//   [0, 1], [2, 3], [1, 1], vector<2x3xi8>
func.func @extract_strided_slice(%m: vector<3x4xi8>) -> $T {
  %0 = vector.extract_strided_slice %m {offsets = $OFFSETS, sizes = $SIZES, strides = $STRIDES}
      : vector<3x4xi8> to $T
  return %0 : $T
}

// each OFFSETS, STRIDES, T: [2, 1], [1], vector<2xi8> | [1, 0], [1, 1], vector<2x3xi8>
func.func @insert_strided_slice(%part: $T, %m: vector<3x4xi8>) -> vector<3x4xi8> {
  %0 = vector.insert_strided_slice %part, %m {offsets = $OFFSETS, strides = $STRIDES}
      : $T into vector<3x4xi8>
  return %0 : vector<3x4xi8>
}

// each MASK, A, B, T: [1, 2, 0], vector<2x2xi8>, vector<1x2xi8>, vector<3x2xi8> |
//   [4, 0, 0, 2], vector<2xi8>, vector<3xi8>, vector<4xi8> |
//   [1, 0], vector<i8>, vector<i8>, vector<2xi8>
func.func @shuffle(%a: $A, %b: $B) -> $T {
  %0 = vector.shuffle %a, %b $MASK : $A, $B
  return %0 : $T
}

// skips: 4 poison
func.func @shuffle_in_poison(%a: vector<2xi8>, %i: index) -> i8 {
  %0 = vector.shuffle %a, %a [1, -1, 2, 3] : vector<2xi8>, vector<2xi8>
  %1 = vector.extract %0[%i] : i8 from vector<4xi8>
  return %1 : i8
}

// each HALF, WHOLE: vector<2xi8>, vector<4xi8> | vector<2x2xf32>, vector<2x4xf32>
func.func @interleave(%a: $HALF, %b: $HALF, %c: $WHOLE) -> ($WHOLE, $HALF, $HALF) {
  %0 = vector.interleave %a, %b : $HALF -> $WHOLE
  %even, %odd = vector.deinterleave %c : $WHOLE -> $HALF
  return %0, %even, %odd : $WHOLE, $HALF, $HALF
}

func.func @elements(%m: vector<2x3xi8>) -> vector<2x2xi8> {
  %e:6 = vector.to_elements %m : vector<2x3xi8>
  %0 = vector.from_elements %e#5, %e#1, %e#3, %e#2 : vector<2x2xi8>
  return %0 : vector<2x2xi8>
}

func.func @step() -> vector<5xindex> {
  %0 = vector.step : vector<5xindex>
  return %0 : vector<5xindex>
}

// with %rows, %columns: -1 | 0 | 1 | 2 | 9
func.func @create_mask(%rows: index, %columns: index) -> vector<2x3xi1> {
  %0 = vector.create_mask %rows, %columns : vector<2x3xi1>
  return %0 : vector<2x3xi1>
}

// each T: vector<3xi1> | vector<i1>
// with %n: 0 | 1 | 4294967297 | -4294967295
func.func @create_a_row_mask(%n: index) -> $T {
  %0 = vector.create_mask %n : $T
  return %0 : $T
}

// each SIZES, T: [1, 2], vector<2x3xi1> | [0, 0], vector<2x3xi1> | [1], vector<i1>
func.func @constant_mask() -> $T {
  %0 = vector.constant_mask $SIZES : $T
  return %0 : $T
}

// To hec a print is an event without text, so this shows only that the run goes on.
// each PRINT: %a : vector<2xi8> | str "text" | punctuation <no_punctuation> |
//   punctuation <newline> | punctuation <comma> | punctuation <open> | punctuation <close>
func.func @print(%a: vector<2xi8>) -> vector<2xi8> {
  vector.print $PRINT
  return %a : vector<2xi8>
}

// each A, B: 2x4xi8, 2x1xi32 | 2xi32, 8xi8 | 8xi1, 1xi8 | 2xi8, 4xi4 | 2xi32, 1xf64
func.func @bitcast_across_lanes(%v: vector<$A>) -> vector<$B> {
  %0 = vector.bitcast %v : vector<$A> to vector<$B>
  return %0 : vector<$B>
}
