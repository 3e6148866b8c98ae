// A masked-off lane of a maximumf reduction becomes the negative float nearest to zero, which is not neutral.

// RUN: %replay --convert-vector-to-llvm %s | FileCheck %s
// The right value is the accumulator.
// CHECK: target: result #0 = -1.4013e-45

func.func @greatest(%v: vector<2xf32>, %mask: vector<2xi1>, %start: f32) -> f32 {
  %0 = vector.mask %mask { vector.reduction <maximumf>, %v, %start : vector<2xf32> into f32 }
      : vector<2xi1> -> f32
  return %0 : f32
}
