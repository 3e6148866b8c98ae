// Range inference gives ceildivsi(INT_MIN, 5) a positive value and folds it.

// RUN: %confirm --int-range-optimizations %s

func.func @range_ceildivsi_min_dividend(%x: i32) -> i32 {
  %min = arith.constant -2147483648 : i32
  %c5 = arith.constant 5 : i32
  %q = arith.ceildivsi %min, %c5 : i32
  %r = arith.addi %q, %x : i32
  return %r : i32
}
