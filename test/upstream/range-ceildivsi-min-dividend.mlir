// Range inference gives ceildivsi(INT_MIN, 5) a positive value and folds it.

// RUN: %exit 1 hec opt --int-range-optimizations %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @range_ceildivsi_min_dividend(%x: i32) -> i32 {
  %min = arith.constant -2147483648 : i32
  %c5 = arith.constant 5 : i32
  %q = arith.ceildivsi %min, %c5 : i32
  %r = arith.addi %q, %x : i32
  return %r : i32
}
