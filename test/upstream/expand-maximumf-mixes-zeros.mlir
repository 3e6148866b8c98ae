// The expansion of maximumf compares 0.0 and -0.0 as equal, and may pick -0.0.

// RUN: %replay --arith-expand %s | FileCheck %s
// The right value is 0.0.
// CHECK: target: result #0 = -0,

func.func @maximum(%a: f32, %b: f32) -> f32 {
  %max = arith.maximumf %a, %b : f32
  return %max : f32
}
