// RUN: %conform %s %t

// each OP: addf | subf | mulf | divf | remf | minimumf | maximumf | minnumf | maxnumf
// each T: f32 | vector<4xf64> | tensor<4xf16>
func.func @binary(%a: $T, %b: $T) -> $T {
  %0 = arith.$OP %a, %b : $T
  return %0 : $T
}

// Some processors flush a subnormal `bf16`.
// each OP: addf | mulf | divf
// with %a, %b: 1.0 | -0.3 | 257 | inf
func.func @binary_bf16(%a: bf16, %b: bf16) -> bf16 {
  %0 = arith.$OP %a, %b : bf16
  return %0 : bf16
}

// each OP: addf | subf | mulf | divf | remf | minimumf | maximumf | minnumf | maxnumf
// with %a, %b: 2.5 | -0.3 | nan | inf
// skips: 108 poison
func.func @binary_finite(%a: f32, %b: f32) -> f32 {
  %0 = arith.$OP %a, %b fastmath<nnan, ninf> : f32
  return %0 : f32
}

// Each flag leaves alone the value that the other forbids.
// each FLAG, ALLOWED: nnan, 0x7F800000 | ninf, 0x7FC00000
// with %a: 1.0 | -0.0
func.func @one_flag(%a: f32) -> f32 {
  %b = arith.constant $ALLOWED : f32
  %0 = arith.addf %a, %b fastmath<$FLAG> : f32
  return %0 : f32
}

// each FLAG: reassoc | contract | arcp | nsz | afn | fast
// with %a, %b: 2.5 | -0.3 | 7.0
func.func @licenses(%a: f32, %b: f32) -> f32 {
  %0 = arith.mulf %a, %b fastmath<$FLAG> : f32
  %1 = arith.addf %0, %a fastmath<$FLAG> : f32
  %2 = arith.divf %1, %b fastmath<$FLAG> : f32
  return %2 : f32
}

// each T: f16 | f64 | vector<4xf32>
func.func @negf(%a: $T) -> $T {
  %0 = arith.negf %a : $T
  return %0 : $T
}

// each P: false | oeq | ogt | oge | olt | ole | one | ord | ueq | ugt | uge | ult | ule | une |
//   uno | true
// with %a, %b: 0.0 | -0.0 | -1.0 | inf | nan
func.func @cmpf(%a: f32, %b: f32) -> i1 {
  %0 = arith.cmpf $P, %a, %b : f32
  return %0 : i1
}

// each P: olt | uge
func.func @cmpf_lanes(%a: vector<8xf64>, %b: vector<8xf64>) -> vector<8xi1> {
  %0 = arith.cmpf $P, %a, %b : vector<8xf64>
  return %0 : vector<8xi1>
}

// skips: 1 poison
func.func @negf_finite(%a: f32) -> f32 {
  %0 = arith.negf %a fastmath<nnan> : f32
  return %0 : f32
}

// Their lowerings keep the flags as an attribute that mlir-runner cannot read.
// natively %a fastmath<nnan>: %a
// each OP, T: extf, f64 | truncf, f16
// skips: 2 poison
func.func @resize_finite(%a: f32) -> $T {
  %0 = arith.$OP %a fastmath<nnan> : f32 to $T
  return %0 : $T
}

// with %a, %b: 1.0 | 2.0 | nan
// skips: 5 poison
func.func @cmpf_finite(%a: f32, %b: f32) -> i1 {
  %0 = arith.cmpf ult, %a, %b fastmath<nnan> : f32
  return %0 : i1
}

// each OP, A, B: extf, f16, f32 | extf, bf16, f32 | extf, vector<4xf32>, vector<4xf64> |
//   truncf, f64, f32 | truncf, f32, f16 | truncf, vector<4xf64>, vector<4xf32>
func.func @resize(%a: $A) -> $B {
  %0 = arith.$OP %a : $A to $B
  return %0 : $B
}

// Floats next to 2^24 are 2 apart, so the odd integers are ties.
// with %a: 16777217 | 16777219 | -16777217 | 0.1 | -0.1 | 1e300
func.func @round_to_nearest_even(%a: f64) -> f32 {
  %0 = arith.truncf %a to_nearest_even : f64 to f32
  return %0 : f32
}

// each MODE: downward | upward | toward_zero | to_nearest_away
// with %a: 16777217 | 16777219 | -16777217 | 0.1 | -0.1 | 1e300
func.func @round_otherwise(%a: f64) -> f32 {
  %0 = arith.truncf %a $MODE : f64 to f32
  return %0 : f32
}

// On these, each mode gives what rounding to nearest even does.
// each MODE, X, Y: downward, 0.7, -0.1 | upward, 0.1, -0.7 | toward_zero, 0.7, -0.7 |
//   to_nearest_away, 16777219.0, -16777219.0
func.func @round_alike() -> vector<2xf32> {
  %a = arith.constant dense<[$X, $Y]> : vector<2xf64>
  %0 = arith.truncf %a $MODE : vector<2xf64> to vector<2xf32>
  return %0 : vector<2xf32>
}

// each OP: sitofp | uitofp
// each A, B: i1, f32 | i32, f16 | i64, f32 | vector<4xi64>, vector<4xf64>
func.func @to_float(%a: $A) -> $B {
  %0 = arith.$OP %a : $A to $B
  return %0 : $B
}

// each OP: fptosi | fptoui
// each A, B: f32, i8 | f16, i64 | vector<2xf64>, vector<2xi32>
// skips: 18 poison
func.func @to_integer(%a: $A) -> $B {
  %0 = arith.$OP %a : $A to $B
  return %0 : $B
}

// each OP, LOW, HIGH: fptosi, -128.9, 127.9 | fptoui, -0.9, 255.9
func.func @to_integer_barely() -> vector<2xi8> {
  %a = arith.constant dense<[$LOW, $HIGH]> : vector<2xf32>
  %0 = arith.$OP %a : vector<2xf32> to vector<2xi8>
  return %0 : vector<2xi8>
}
