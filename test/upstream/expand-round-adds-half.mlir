// The expansion of round adds 0.5, so the float just below 0.5 gives 1.0. That of roundeven builds
// on it.

// RUN: %confirm --math-expand-ops %s

func.func @nearest(%x: f32) -> f32 {
  %nearest = math.round %x : f32
  return %nearest : f32
}
