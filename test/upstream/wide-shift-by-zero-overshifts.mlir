// A shift by zero moves the other half by its whole width, which is poison.

// RUN: %confirm --arith-emulate-wide-int=widest-int-supported=32 %s

func.func @halve(%by: i64) -> i64 {
  %value = arith.constant 0x100000000 : i64
  %shifted = arith.shrui %value, %by : i64
  return %shifted : i64
}
