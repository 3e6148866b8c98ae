// (a - b) + b is folded to a without fastmath, and so is (a + b) - b.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 0.0.
// CHECK: target: result #0 = 1,

func.func @there_and_back() -> f32 {
  %a = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %b = complex.constant [1.0e30 : f32, 0.0 : f32] : complex<f32>
  %difference = complex.sub %a, %b : complex<f32>
  %sum = complex.add %difference, %b : complex<f32>
  %real = complex.re %sum : complex<f32>
  return %real : f32
}
