// A shift by up to 40 is narrowed to i32, where amounts >= 32 are poison.

// RUN: %confirm --arith-int-range-narrowing=int-bitwidths-supported=32 %s

func.func @narrowing_overshifts(%x: i64) -> i64 {
  %c40 = arith.constant 40 : i64
  %c1000 = arith.constant 1000 : i64
  %by = arith.minui %x, %c40 : i64
  %r = arith.shrui %c1000, %by : i64
  return %r : i64
}
