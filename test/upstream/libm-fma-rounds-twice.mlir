// An fma of bf16 is computed in f32 and rounded again.

// RUN: %replay --convert-math-to-libm %s | FileCheck %s
// The right value is 9.39751e+23.
// CHECK: target: result #0 = 9.44473e+23

func.func @fused(%a: bf16, %b: bf16, %c: bf16) -> bf16 {
  %result = math.fma %a, %b, %c : bf16
  return %result : bf16
}
