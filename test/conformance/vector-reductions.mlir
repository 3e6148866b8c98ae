// RUN: %conform %s %t

#ki = affine_map<(i, j, k) -> (k, i)>
#jk = affine_map<(i, j, k) -> (j, k)>
#ij = affine_map<(i, j, k) -> (i, j)>
#k = affine_map<(k) -> (k)>
#none = affine_map<(k) -> ()>

// each KIND, T: add, i8 | mul, i8 | minsi, i8 | minui, i8 | maxsi, i8 | maxui, i8 | and, i8 |
//   or, i8 | xor, i8 | add, f32 | mul, f32 | minnumf, f32 | maxnumf, f32 | minimumf, f32 |
//   maximumf, f32
func.func @reduction(%v: vector<3x$T>, %start: $T) -> ($T, $T) {
  %0 = vector.reduction <$KIND>, %v : vector<3x$T> into $T
  %1 = vector.reduction <$KIND>, %v, %start : vector<3x$T> into $T
  return %0, %1 : $T, $T
}

// The first sum depends on the order. The sign of the second is open.
// with %v: [1e8, 1, -1e8, 1] | [-0.0, -0.0, -0.0, -0.0]
func.func @float_sum(%v: vector<4xf32>) -> f32 {
  %0 = vector.reduction <add>, %v : vector<4xf32> into f32
  return %0 : f32
}

// each KIND: minnumf | maxnumf | minimumf | maximumf
// with %v: [nan, 1, -1] | [nan, nan, nan] | [0.0, -0.0, 0.0] | [-inf, -inf, nan]
func.func @float_extreme(%v: vector<3xf32>) -> f32 {
  %0 = vector.reduction <$KIND>, %v : vector<3xf32> into f32
  return %0 : f32
}

// The accumulator comes first.
// with %m: [1, -1e8, 1, 1e8]
// with %start: 1e8 | 1
func.func @order_of_a_float_sum(%m: vector<2x2xf32>, %start: f32) -> (f32, f32) {
  %v = vector.shape_cast %m : vector<2x2xf32> to vector<4xf32>
  %0 = vector.reduction <add>, %v, %start : vector<4xf32> into f32
  %1 = vector.multi_reduction <add>, %m, %start [0, 1] : vector<2x2xf32> to f32
  return %0, %1 : f32, f32
}

// each FLAGS: reassoc | nnan
// with %v: [1, 2, 4] | [1, nan, 4]
// skips: 1 poison | 1 open
func.func @reduction_with_flags(%v: vector<3xf32>) -> f32 {
  %0 = vector.reduction <add>, %v fastmath<$FLAGS> : vector<3xf32> into f32
  return %0 : f32
}

// each KIND, T: add, i8 | mul, i8 | minsi, i8 | minui, i8 | maxsi, i8 | maxui, i8 | and, i8 |
//   or, i8 | xor, i8 | add, f32 | mul, f32 | minnumf, f32 | maxnumf, f32 | minimumf, f32 |
//   maximumf, f32
// with %mask: [1, 0, 1] | [0, 0, 0]
// with %start: 3 | 100
func.func @masked_reduction(%v: vector<3x$T>, %mask: vector<3xi1>, %start: $T) -> $T {
  %0 = vector.mask %mask { vector.reduction <$KIND>, %v, %start : vector<3x$T> into $T }
      : vector<3xi1> -> $T
  return %0 : $T
}

// each KIND, T: add, i8 | mul, i8 | minsi, i8 | minui, i8 | maxsi, i8 | maxui, i8 | and, i8 |
//   or, i8 | xor, i8 | add, f32 | mul, f32 | minnumf, f32 | maxnumf, f32 | minimumf, f32 |
//   maximumf, f32
func.func @multi_reduction(%m: vector<2x3x$T>, %start: vector<3x$T>) -> vector<3x$T> {
  %0 = vector.multi_reduction <$KIND>, %m, %start [0] : vector<2x3x$T> to vector<3x$T>
  return %0 : vector<3x$T>
}

// each AXES, T: [1], vector<2x2xi8> | [0, 2], vector<3xi8> | [0, 1, 2], i8
func.func @multi_reduction_axes(%cube: vector<2x3x2xi8>, %start: $T) -> $T {
  %0 = vector.multi_reduction <add>, %cube, %start $AXES : vector<2x3x2xi8> to $T
  return %0 : $T
}

func.func @multi_reduction_over_no_axis(%v: vector<2xi8>, %start: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.multi_reduction <add>, %v, %start [] : vector<2xi8> to vector<2xi8>
  return %0 : vector<2xi8>
}

// each KIND, X: maximumf, -5.0 | minimumf, 0x7F800000
func.func @masked_extreme(%mask: vector<2xi1>) -> f32 {
  %v = arith.constant dense<$X> : vector<2xf32>
  %start = arith.constant $X : f32
  %0 = vector.mask %mask { vector.reduction <$KIND>, %v, %start : vector<2xf32> into f32 }
      : vector<2xi1> -> f32
  return %0 : f32
}

func.func @masked_multi_reduction(%m: vector<2x3xi8>, %mask: vector<2x3xi1>, %start: vector<3xi8>)
    -> vector<3xi8> {
  %0 = vector.mask %mask {
    vector.multi_reduction <add>, %m, %start [0] : vector<2x3xi8> to vector<3xi8>
  } : vector<2x3xi1> -> vector<3xi8>
  return %0 : vector<3xi8>
}

// each KIND, T: add, i8 | mul, i8 | minsi, i8 | minui, i8 | maxsi, i8 | maxui, i8 | and, i8 |
//   or, i8 | xor, i8 | add, f32 | mul, f32 | minnumf, f32 | maxnumf, f32 | minimumf, f32 |
//   maximumf, f32
// each INCLUSIVE, AXIS: true, 0 | false, 1
func.func @scan(%m: vector<3x3x$T>, %start: vector<3x$T>) -> (vector<3x3x$T>, vector<3x$T>) {
  %0:2 = vector.scan <$KIND>, %m, %start {inclusive = $INCLUSIVE, reduction_dim = $AXIS}
      : vector<3x3x$T>, vector<3x$T>
  return %0#0, %0#1 : vector<3x3x$T>, vector<3x$T>
}

// each KIND, T: add, i8 | mul, i8 | minsi, i8 | minui, i8 | maxsi, i8 | maxui, i8 | and, i8 |
//   or, i8 | xor, i8 | add, f32 | mul, f32 | minnumf, f32 | maxnumf, f32 | minimumf, f32 |
//   maximumf, f32
func.func @outerproduct(%a: vector<2x$T>, %b: vector<3x$T>, %start: vector<2x3x$T>)
    -> vector<2x3x$T> {
  %0 = vector.outerproduct %a, %b, %start {kind = #vector.kind<$KIND>} : vector<2x$T>, vector<3x$T>
  return %0 : vector<2x3x$T>
}

// each INCLUSIVE: true | false
func.func @scan_of_a_row(%v: vector<3xi8>, %start: vector<i8>) -> (vector<3xi8>, vector<i8>) {
  %0:2 = vector.scan <add>, %v, %start {inclusive = $INCLUSIVE, reduction_dim = 0}
      : vector<3xi8>, vector<i8>
  return %0#0, %0#1 : vector<3xi8>, vector<i8>
}

// each B, T: vector<3xi8>, vector<2x3xi8> | i8, vector<2xi8>
func.func @plain_outerproduct(%a: vector<2xi8>, %b: $B) -> $T {
  %0 = vector.outerproduct %a, %b : vector<2xi8>, $B
  return %0 : $T
}

func.func @masked_outerproduct(%a: vector<2xi8>, %start: vector<2x2xi8>, %mask: vector<2x2xi1>)
    -> vector<2x2xi8> {
  %0 = vector.mask %mask { vector.outerproduct %a, %a, %start : vector<2xi8>, vector<2xi8> }
      : vector<2x2xi1> -> vector<2x2xi8>
  return %0 : vector<2x2xi8>
}

// each T: vector<4xf32> | vector<2x2xf64>
func.func @fma(%a: $T, %b: $T, %c: $T) -> $T {
  %0 = vector.fma %a, %b, %c : $T
  return %0 : $T
}

// with %a: [4097]
// with %c: [-16785408]
func.func @fma_rounds_once(%a: vector<1xf32>, %c: vector<1xf32>)
    -> (vector<1xf32>, vector<1xf32>) {
  %0 = vector.fma %a, %a, %c : vector<1xf32>
  %scalar = vector.extract %a[0] : f32 from vector<1xf32>
  %1 = vector.outerproduct %a, %scalar, %c : vector<1xf32>, f32
  return %0, %1 : vector<1xf32>, vector<1xf32>
}

// each A, T: i8, i32 | f16, f32
// with %a: [100, -3, -128, 127]
// with %b: [127, -128]
// with %start: [5, -5]
func.func @widening_contract(%a: vector<2x2x$A>, %b: vector<1x2x$A>, %start: vector<2x1x$T>)
    -> vector<2x1x$T> {
  %0 = vector.contract {
    indexing_maps = [#ki, #jk, #ij], iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %start : vector<2x2x$A>, vector<1x2x$A> into vector<2x1x$T>
  return %0 : vector<2x1x$T>
}

// each KIND, T: add, i8 | mul, i8 | minsi, i8 | minui, i8 | maxsi, i8 | maxui, i8 | and, i8 |
//   or, i8 | xor, i8 | add, f32 | mul, f32 | minnumf, f32 | maxnumf, f32 | minimumf, f32 |
//   maximumf, f32
// skips: 2 open
func.func @contract(%a: vector<2x4x$T>, %b: vector<3x2x$T>, %start: vector<4x3x$T>)
    -> vector<4x3x$T> {
  %0 = vector.contract {
    indexing_maps = [#ki, #jk, #ij], iterator_types = ["parallel", "parallel", "reduction"],
    kind = #vector.kind<$KIND>
  } %a, %b, %start : vector<2x4x$T>, vector<3x2x$T> into vector<4x3x$T>
  return %0 : vector<4x3x$T>
}

func.func @masked_contract(%a: vector<3xi8>, %b: vector<3xi8>, %mask: vector<3xi1>, %start: i8)
    -> i8 {
  %0 = vector.mask %mask {
    vector.contract {indexing_maps = [#k, #k, #none], iterator_types = ["reduction"]}
        %a, %b, %start : vector<3xi8>, vector<3xi8> into i8
  } : vector<3xi1> -> i8
  return %0 : i8
}
