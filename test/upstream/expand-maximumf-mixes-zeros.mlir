// The expansion of maximumf compares 0.0 and -0.0 as equal, and may pick -0.0.

// RUN: %exit 1 hec opt --arith-expand %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @maximum(%a: f32, %b: f32) -> f32 {
  %max = arith.maximumf %a, %b : f32
  return %max : f32
}
