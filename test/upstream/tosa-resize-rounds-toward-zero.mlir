// A negative position in a bilinear resize of integers is divided toward zero, so the border is extrapolated.

// RUN: %replay --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s | FileCheck %s
// The right value is 0.
// CHECK: target: result #0[0, 0, 1, 0] = -1

func.func @resize(%image: tensor<1x2x2x1xi8>) -> tensor<1x4x2x1xi32> {
  %scale = tosa.const_shape {values = dense<[2, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %image, %scale, %offset, %border {mode = BILINEAR}
      : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x2x1xi32>
  return %0 : tensor<1x4x2x1xi32>
}
