// The expansion of extf gives 0.0 for the least f8E8M0FNU, which is 2^-127.

// RUN: %refute --arith-expand=include-f8e8m0 %s

func.func @scale(%x: f8E8M0FNU) -> f32 {
  %0 = arith.extf %x : f8E8M0FNU to f32
  return %0 : f32
}
