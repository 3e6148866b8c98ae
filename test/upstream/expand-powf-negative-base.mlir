// powf becomes exp(b * log(a)), which is NaN for a negative base. So does fpowi.

// RUN: %confirm --math-expand-ops %s

func.func @power(%base: f32, %exponent: f32) -> f32 {
  %power = math.powf %base, %exponent : f32
  return %power : f32
}
