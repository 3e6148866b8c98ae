// extf of the NaN of f8E8M0FNU is folded to infinity.

// RUN: %exit 1 hec opt --canonicalize %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @widen() -> f32 {
  %nan = arith.constant 0xFF : f8E8M0FNU
  %0 = arith.extf %nan : f8E8M0FNU to f32
  return %0 : f32
}
