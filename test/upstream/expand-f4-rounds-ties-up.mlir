// The expansion of truncf to f4E2M1FN rounds 1.25 up to 1.5. The folder rounds to even, which is 1.0.

// RUN: %refute --arith-expand=include-f4e2m1 %s

func.func @narrow(%x: f32) -> f4E2M1FN {
  %0 = arith.truncf %x : f32 to f4E2M1FN
  return %0 : f4E2M1FN
}
