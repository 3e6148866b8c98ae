// fma becomes a product and a sum, although its description gives it the single rounding of
// llvm.fma.

// RUN: %confirm --math-expand-ops %s

func.func @fused(%a: f32, %b: f32, %c: f32) -> f32 {
  %result = math.fma %a, %b, %c : f32
  return %result : f32
}
