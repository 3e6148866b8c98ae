// A masked-off lane of a maximumf reduction becomes the negative float nearest to zero, which is not neutral.

// RUN: %exit 1 hec opt --convert-vector-to-llvm %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @greatest(%v: vector<2xf32>, %mask: vector<2xi1>, %start: f32) -> f32 {
  %0 = vector.mask %mask { vector.reduction <maximumf>, %v, %start : vector<2xf32> into f32 }
      : vector<2xi1> -> f32
  return %0 : f32
}
