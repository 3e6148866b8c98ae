// extf of the NaN of f8E8M0FNU is folded to infinity.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is NaN.
// CHECK: target: result #0 = inf

func.func @widen() -> f32 {
  %nan = arith.constant 0xFF : f8E8M0FNU
  %0 = arith.extf %nan : f8E8M0FNU to f32
  return %0 : f32
}
