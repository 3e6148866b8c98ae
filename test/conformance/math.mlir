// RUN: %conform %s %t

// each OP: absi | ctlz | cttz | ctpop
// each T: i1 | i8 | i128 | vector<4xi32>
func.func @integer(%a: $T) -> $T {
  %0 = math.$OP %a : $T
  return %0 : $T
}

// each OP: absf | ceil | floor | round | roundeven | trunc | sqrt
// each T: f16 | f64 | vector<4xf32>
func.func @exact(%a: $T) -> $T {
  %0 = math.$OP %a : $T
  return %0 : $T
}

// each OP: round | roundeven
// with %a: 0.5 | -0.5 | 1.5 | -2.5 | 0.49999997 | 8388609
func.func @ties(%a: f32) -> f32 {
  %0 = math.$OP %a : f32
  return %0 : f32
}

// hec bounds the error only where the argument is moderate and the result finite.
// each OP: acos | acosh | asin | asinh | atan | atanh | cbrt | cos | cosh | erf | erfc | exp |
//   exp2 | expm1 | log | log10 | log1p | log2 | rsqrt | sin | sinh | tan | tanh
// each T: f64 | vector<2xf32>
// skips: 165 open
func.func @approximate(%a: $T) -> $T {
  %0 = math.$OP %a : $T
  return %0 : $T
}

// each OP: absf | acos | acosh | asin | asinh | atan | atanh | cbrt | ceil | cos | cosh | erf |
//   erfc | exp | exp2 | expm1 | floor | log | log10 | log1p | log2 | round | roundeven | rsqrt |
//   sin | sinh | sqrt | tan | tanh | trunc
// with %a: 0.5 | 1.5 | nan
// skips: 34 poison
func.func @unary_finite(%a: f32) -> f32 {
  %0 = math.$OP %a fastmath<nnan, ninf> : f32
  return %0 : f32
}

// each OP: atan2 | powf
// each T: f32 | vector<2xf64>
// skips: 194 open
func.func @approximate_binary(%a: $T, %b: $T) -> $T {
  %0 = math.$OP %a, %b : $T
  return %0 : $T
}

// each OP: atan2 | powf | copysign
// with %a, %b: 2.5 | 0.3 | nan
// skips: 15 poison
func.func @binary_finite(%a: f32, %b: f32) -> f32 {
  %0 = math.$OP %a, %b fastmath<nnan> : f32
  return %0 : f32
}

// each T: f32 | vector<4xf16>
func.func @copysign(%a: $T, %b: $T) -> $T {
  %0 = math.copysign %a, %b : $T
  return %0 : $T
}

// These change one bit, even of a NaN.
// with %bits: 2143289345 | -4194303 | 0
func.func @sign_of_nan(%bits: i32) -> vector<3xi32> {
  %a = arith.bitcast %bits : i32 to f32
  %0 = math.absf %a : f32
  %1 = arith.negf %a : f32
  %2 = math.copysign %a, %1 : f32
  %floats = vector.from_elements %0, %1, %2 : vector<3xf32>
  %3 = arith.bitcast %floats : vector<3xf32> to vector<3xi32>
  return %3 : vector<3xi32>
}

// each T, FLAGS: f32, none | vector<2xf64>, none | f32, nnan
// skips: 8 open | 3 poison
func.func @sincos(%a: $T) -> ($T, $T) {
  %sin, %cos = math.sincos %a fastmath<$FLAGS> : $T
  return %sin, %cos : $T, $T
}

// each OP: isfinite | isnan
// each T, B: f16, i1 | f64, i1 | vector<4xf32>, vector<4xi1>
func.func @classify(%a: $T) -> $B {
  %0 = math.$OP %a : $T
  return %0 : $B
}

// each OP: isfinite | isnan
// with %a: 0.0 | 1.0 | nan
// skips: 2 poison
func.func @classify_finite(%a: f32) -> i1 {
  %0 = math.$OP %a {fastmath = #arith.fastmath<nnan>} : f32
  return %0 : i1
}

// MLIR does not lower these two for a CPU. The bits are LLVM's classes of either sign.
// natively "math.isinf"(%a): "llvm.intr.is.fpclass"(%a) <{bit = 516 : i32}>
// natively "math.isnormal"(%a): "llvm.intr.is.fpclass"(%a) <{bit = 264 : i32}>
// natively {fastmath = #arith.fastmath<none>}: {}
// natively {fastmath = #arith.fastmath<nnan>}: {}
// each T, B, FLAGS: f16, i1, none | vector<4xf32>, vector<4xi1>, none | f64, i1, nnan
// skips: 1 poison
func.func @isinf_and_isnormal(%a: $T) -> ($B, $B) {
  %0 = "math.isinf"(%a) {fastmath = #arith.fastmath<$FLAGS>} : ($T) -> $B
  %1 = "math.isnormal"(%a) {fastmath = #arith.fastmath<$FLAGS>} : ($T) -> $B
  return %0, %1 : $B, $B
}

// each T: f32 | vector<4xf64>
func.func @fma(%a: $T, %b: $T, %c: $T) -> $T {
  %0 = math.fma %a, %b, %c : $T
  return %0 : $T
}

// with %a: 4097 | nan
// with %c: -16785408
// skips: 1 poison
func.func @fma_rounds_once(%a: f32, %c: f32) -> f32 {
  %0 = math.fma %a, %a, %c fastmath<nnan> : f32
  return %0 : f32
}

// each T, I, FLAGS: f32, i32, none | vector<2xf64>, vector<2xi32>, none | f64, i32, nnan
// skips: 97 open | 7 poison
func.func @fpowi(%a: $T, %n: $I) -> $T {
  %0 = math.fpowi %a, %n fastmath<$FLAGS> : $T, $I
  return %0 : $T
}

// each T: i8 | vector<2xi32>
// skips: 4 undefined
func.func @ipowi(%a: $T, %n: $T) -> $T {
  %0 = math.ipowi %a, %n : $T
  return %0 : $T
}
