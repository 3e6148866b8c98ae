// The expansion of math.ceil loses the sign of zero.

// RUN: %exit 1 hec opt --math-expand-ops %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @expand_ceil_loses_negative_zero(%x: f32) -> f32 {
  %r = math.ceil %x : f32
  return %r : f32
}
