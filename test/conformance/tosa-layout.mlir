// RUN: %conform %s %t --first=%from_tosa

// each AXIS, R: 0, 4x3 | 1, 2x6
func.func @concat(%a: tensor<2x3xi8>, %b: tensor<2x3xi8>) -> tensor<${R}xi8> {
  %0 = tosa.concat %a, %b {axis = $AXIS : i32} : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<${R}xi8>
  return %0 : tensor<${R}xi8>
}

func.func @pad(%a: tensor<2x3xi8>, %with: tensor<1xi8>) -> tensor<3x6xi8> {
  %amounts = tosa.const_shape {values = dense<[1, 0, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %0 = tosa.pad %a, %amounts, %with : (tensor<2x3xi8>, !tosa.shape<4>, tensor<1xi8>) -> tensor<3x6xi8>
  return %0 : tensor<3x6xi8>
}

// with %a: 2x3 | 4x3 | 3x3
// skips: 4 undefined
func.func @reshape(%a: tensor<?x3xi8>) -> tensor<?x2xi8> {
  %shape = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %shape : (tensor<?x3xi8>, !tosa.shape<2>) -> tensor<?x2xi8>
  return %0 : tensor<?x2xi8>
}

// each AXIS: 0 | 1
func.func @reverse(%a: tensor<2x?xi8>) -> tensor<2x?xi8> {
  %0 = tosa.reverse %a {axis = $AXIS : i32} : (tensor<2x?xi8>) -> tensor<2x?xi8>
  return %0 : tensor<2x?xi8>
}

// with %a: 3x4 | 1x4
// skips: 4 undefined
func.func @slice(%a: tensor<?x4xi8>) -> tensor<?x2xi8> {
  %start = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.slice %a, %start, %size
      : (tensor<?x4xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x2xi8>
  return %0 : tensor<?x2xi8>
}

func.func @tile(%a: tensor<2x3xi8>) -> tensor<6x6xi8> {
  %copies = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.tile %a, %copies : (tensor<2x3xi8>, !tosa.shape<2>) -> tensor<6x6xi8>
  return %0 : tensor<6x6xi8>
}

// each A, B, C, R: 1, 2, 0, 3x4x2 | 0, 2, 1, 2x4x3
func.func @transpose(%a: tensor<2x3x4xi8>) -> tensor<${R}xi8> {
  %0 = tosa.transpose %a {perms = array<i32: $A, $B, $C>} : (tensor<2x3x4xi8>) -> tensor<${R}xi8>
  return %0 : tensor<${R}xi8>
}

// with %at: [2, 0, 1, 1] | [0, 3, 0, 0]
// skips: 4 undefined
func.func @gather(%a: tensor<2x3x2xi8>, %at: tensor<2x2xi32>) -> tensor<2x2x2xi8> {
  %0 = tosa.gather %a, %at : (tensor<2x3x2xi8>, tensor<2x2xi32>) -> tensor<2x2x2xi8>
  return %0 : tensor<2x2x2xi8>
}

// with %at: [2, 0, 1, 2] | [2, 0, 1, 1]
// skips: 4 undefined
func.func @scatter(%a: tensor<2x3x2xi8>, %at: tensor<2x2xi32>, %b: tensor<2x2x2xi8>) -> tensor<2x3x2xi8> {
  %0 = tosa.scatter %a, %at, %b
      : (tensor<2x3x2xi8>, tensor<2x2xi32>, tensor<2x2x2xi8>) -> tensor<2x3x2xi8>
  return %0 : tensor<2x3x2xi8>
}

// each MODE, T, R, OFFSET, BORDER, N: NEAREST_NEIGHBOR, i8, i8, 0, 0, 5 |
//   NEAREST_NEIGHBOR, f32, f32, -1, 1, 7 |
//   BILINEAR, i8, i32, 0, 0, 5 | BILINEAR, f32, f32, -1, 1, 7
// skips: 2 open
func.func @resize(%a: tensor<1x3x2x1x$T>) -> tensor<1x${N}x4x1x$R> {
  %scale = tosa.const_shape {values = dense<[2, 1, 6, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[$OFFSET, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[$BORDER, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %scale, %offset, %border {mode = $MODE}
      : (tensor<1x3x2x1x$T>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x${N}x4x1x$R>
  return %0 : tensor<1x${N}x4x1x$R>
}

func.func @resize_integers_from_outside(%a: tensor<1x2x2x1xi8>) -> tensor<1x4x2x1xi32> {
  %scale = tosa.const_shape {values = dense<[2, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %scale, %offset, %border {mode = BILINEAR}
      : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x2x1xi32>
  return %0 : tensor<1x4x2x1xi32>
}

func.func @cond_if(%c: tensor<i1>, %a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.cond_if %c (%x = %a, %y = %b) : tensor<i1> (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%x: tensor<2xf32>, %y: tensor<2xf32>):
    %difference = tosa.sub %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    tosa.yield %difference : tensor<2xf32>
  } else {
  ^bb0(%x: tensor<2xf32>, %y: tensor<2xf32>):
    tosa.yield %y : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// with %start: 1 | 9 | 100
func.func @while_loop(%start: i32) -> tensor<i32> {
  %first = tensor.from_elements %start : tensor<i32>
  %limit = "tosa.const"() {values = dense<20> : tensor<i32>} : () -> tensor<i32>
  %0 = tosa.while_loop (%x = %first) : (tensor<i32>) -> tensor<i32> {
    %goes_on = tosa.greater %limit, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %goes_on : tensor<i1>
  } do {
  ^bb0(%x: tensor<i32>):
    %twice = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %twice : tensor<i32>
  }
  return %0 : tensor<i32>
}
