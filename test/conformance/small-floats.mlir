// RUN: %conform %s %t --first=convert-arith-to-apfloat

// each T: f8E5M2 | f8E4M3 | f8E3M4 | f8E4M3FN | f8E5M2FNUZ | f8E4M3FNUZ | f8E4M3B11FNUZ
// with %bits: [0, 1, 9, 60, 112, 120, 124, 126, 127, -128, -127, -60, -1]
func.func @widen(%bits: tensor<13xi8>) -> tensor<13xf32> {
  %0 = tensor.generate {
  ^bb0(%i: index):
    %cell = tensor.extract %bits[%i] : tensor<13xi8>
    %small = arith.bitcast %cell : i8 to $T
    %wide = arith.extf %small : $T to f32
    tensor.yield %wide : f32
  } : tensor<13xf32>
  return %0 : tensor<13xf32>
}

// each T: f8E5M2 | f8E4M3 | f8E3M4 | f8E4M3FN | f8E5M2FNUZ | f8E4M3FNUZ | f8E4M3B11FNUZ |
//   f6E2M3FN | f6E3M2FN | f4E2M1FN
// with %a: [-0.0, 1e-9, -0.002, 0.25, 0.75, -1.1875, 2.5, 5.0, 15.75, 31.0, 248.0, 464.0, -465.0, 1e5]
func.func @round(%a: tensor<14xf32>) -> tensor<14xf32> {
  %0 = tensor.generate {
  ^bb0(%i: index):
    %cell = tensor.extract %a[%i] : tensor<14xf32>
    %small = arith.truncf %cell : f32 to $T
    %wide = arith.extf %small : $T to f32
    tensor.yield %wide : f32
  } : tensor<14xf32>
  return %0 : tensor<14xf32>
}

// each OP: addf | subf | mulf | divf | maximumf
// each T: f8E5M2 | f8E4M3FN | f8E4M3FNUZ
// with %a: 1 | 61 | 118
// with %b: 0 | -67
func.func @arithmetic(%a: i8, %b: i8) -> f32 {
  %x = arith.bitcast %a : i8 to $T
  %y = arith.bitcast %b : i8 to $T
  %small = arith.$OP %x, %y : $T
  %0 = arith.extf %small : $T to f32
  return %0 : f32
}

// with %bits: 0 | 1 | 127 | -2
func.func @scale(%bits: i8) -> f32 {
  %small = arith.bitcast %bits : i8 to f8E8M0FNU
  %0 = arith.extf %small : f8E8M0FNU to f32
  return %0 : f32
}
