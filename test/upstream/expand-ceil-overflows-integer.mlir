// The expansion of ceil goes through an i64, which cannot hold a large float or an infinity.

// RUN: %refute --math-expand-ops %s

func.func @ceiling(%x: f32) -> f32 {
  %magnitude = math.absf %x : f32
  %ceiling = math.ceil %magnitude : f32
  return %ceiling : f32
}
