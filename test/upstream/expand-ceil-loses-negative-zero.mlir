// The expansion of math.ceil loses the sign of zero.

// RUN: %confirm --math-expand-ops %s

func.func @expand_ceil_loses_negative_zero(%x: f32) -> f32 {
  %r = math.ceil %x : f32
  return %r : f32
}
