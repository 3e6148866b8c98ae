// reduce_max and reduce_min start from the greatest finite float, so a row of infinities gives that.

// RUN: %replay --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s | FileCheck %s
// The right value is -inf.
// CHECK: target: result #0[0] = -3.40282e+38

func.func @greatest(%row: tensor<2xf32>) -> tensor<1xf32> {
  %0 = tosa.reduce_max %row {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
