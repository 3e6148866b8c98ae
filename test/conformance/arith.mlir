// RUN: %conform %s %t

// each OP: addi | subi | muli | andi | ori | xori | minsi | minui | maxsi | maxui
// each T: i1 | i8 | vector<2xi64> | tensor<?xi16>
func.func @total(%a: $T, %b: $T) -> $T {
  %0 = arith.$OP %a, %b : $T
  return %0 : $T
}

// each OP: addi | subi | muli | shli
// each FLAG: nsw | nuw
// each T: i8 | vector<2xi32>
// skips: 173 poison
func.func @overflow(%a: $T, %b: $T) -> $T {
  %0 = arith.$OP %b, %a overflow<$FLAG> : $T
  return %0 : $T
}

// Each flag lets the result wrap in the way that the other forbids.
// each OP, A, B, FLAG: addi, -1, 1, nsw | addi, 127, 1, nuw | subi, 0, 1, nsw |
//   subi, -128, 1, nuw | muli, -1, 2, nsw | muli, 64, 2, nuw | shli, -1, 1, nsw |
//   shli, 64, 1, nuw
func.func @other_overflow() -> i8 {
  %a = arith.constant $A : i8
  %b = arith.constant $B : i8
  %0 = arith.$OP %a, %b overflow<$FLAG> : i8
  return %0 : i8
}

// each OP: divsi | divui | remsi | remui | ceildivsi | ceildivui | floordivsi
// each T: i8 | vector<2xi64>
// skips: 67 undefined
func.func @division(%a: $T, %b: $T) -> $T {
  %0 = arith.$OP %a, %b : $T
  return %0 : $T
}

// each OP: divsi | divui | remsi | remui | ceildivsi | ceildivui | floordivsi
// skips: 18 undefined
func.func @division_of_bits(%a: i1, %b: i1) -> i1 {
  %0 = arith.$OP %a, %b : i1
  return %0 : i1
}

// with %a: 7 | -7
// with %b: 2 | -2 | 36893488147419103232
func.func @wide_floordivsi(%a: i128, %b: i128) -> i128 {
  %0 = arith.floordivsi %a, %b : i128
  return %0 : i128
}

// each OP: shli | shrsi | shrui
// each T: i8 | vector<2xi32>
// skips: 90 poison
func.func @shift(%a: $T, %b: $T) -> $T {
  %0 = arith.$OP %a, %b : $T
  return %0 : $T
}

// each OP: divsi | divui | shrsi | shrui
// with %a: 0 | 12 | -12 | 7 | -128
// with %b: 1 | 2 | 3
// skips: 17 poison
func.func @exact(%a: i8, %b: i8) -> i8 {
  %0 = arith.$OP %a, %b exact : i8
  return %0 : i8
}

// each OP: mulsi_extended | mului_extended
// each T: i1 | i64 | vector<2xi8>
func.func @extended_product(%a: $T, %b: $T) -> ($T, $T) {
  %low, %high = arith.$OP %a, %b : $T
  return %low, %high : $T, $T
}

// each T, B: i8, i1 | vector<2xi64>, vector<2xi1>
func.func @extended_sum(%a: $T, %b: $T) -> ($T, $B) {
  %sum, %carry = arith.addui_extended %a, %b : $T, $B
  return %sum, %carry : $T, $B
}

// each P: eq | ne | slt | sle | sgt | sge | ult | ule | ugt | uge
// each T, B: i1, i1 | i8, i1 | vector<4xi32>, vector<4xi1>
func.func @cmpi(%a: $T, %b: $T) -> $B {
  %0 = arith.cmpi $P, %a, %b : $T
  return %0 : $B
}

// each B, T: i1, i8 | i1, vector<2xf32> | vector<4xi1>, vector<4xi8> | i1, tensor<?xi8> |
//   tensor<4xi1>, tensor<4xf64> | i1, memref<2xi8>
func.func @select(%c: $B, %a: $T, %b: $T) -> $T {
  %0 = "arith.select"(%c, %a, %b) : ($B, $T, $T) -> $T
  return %0 : $T
}

// skips: 7 poison
func.func @select_hides_poison(%c: i1, %a: i8) -> i8 {
  %poison = ub.poison : i8
  %0 = arith.select %c, %a, %poison : i8
  return %0 : i8
}

// each OP: extsi | extui
// each A, B: i1, i8 | i8, i128 | vector<4xi8>, vector<4xi32>
func.func @extension(%a: $A) -> $B {
  %0 = arith.$OP %a : $A to $B
  return %0 : $B
}

// each A, B: i8, i1 | i128, i65 | tensor<4xi32>, tensor<4xi8>
func.func @trunci(%a: $A) -> $B {
  %0 = arith.trunci %a : $A to $B
  return %0 : $B
}

// each FLAG: nsw | nuw
// skips: 6 poison
func.func @trunci_overflow(%a: i16) -> i8 {
  %0 = arith.trunci %a overflow<$FLAG> : i16 to i8
  return %0 : i8
}

// each A, FLAG: -128, nsw | 255, nuw
func.func @trunci_other_overflow() -> i8 {
  %a = arith.constant $A : i16
  %0 = arith.trunci %a overflow<$FLAG> : i16 to i8
  return %0 : i8
}

// each OP: index_cast | index_castui
// each A, I, B: i8, index, i128 | i128, index, i16 | vector<4xi8>, vector<4xindex>, vector<4xi32>
func.func @index_cast(%a: $A) -> ($I, $B) {
  %0 = arith.$OP %a : $A to $I
  %1 = arith.$OP %0 : $I to $B
  return %0, %1 : $I, $B
}

// each A, B: i16, f16 | i16, bf16 | f32, i32 | f64, i64 | vector<4xf32>, vector<4xi32>
func.func @bitcast(%a: $A) -> $B {
  %0 = arith.bitcast %a : $A to $B
  return %0 : $B
}

// each VALUE, T: -1, i1 | 200, i8 | -5, index | 18446744073709551617, i128 | 0.1, f16 | 0.1, bf16 |
//   -0.0, f32 | 0.1, f64 | dense<-3>, vector<2x2xi4> | dense<[true, false, false]>, vector<3xi1> |
//   dense<[[1, 2, 3], [4, 5, -6]]>, tensor<2x3xindex> | dense<2.5>, tensor<f16> |
//   dense<"0x0100FEFF">, tensor<2xi16> | dense<"0x05">, tensor<3xi1>
func.func @constant() -> $T {
  %0 = arith.constant $VALUE : $T
  return %0 : $T
}
