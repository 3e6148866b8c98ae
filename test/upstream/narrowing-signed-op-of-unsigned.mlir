// A signed op is narrowed to a width that its operands fit only as unsigned, so 255 becomes -1.

// RUN: %confirm --arith-int-range-narrowing=int-bitwidths-supported=8 %s

func.func @third(%byte: i8) -> i32 {
  %three = arith.constant 3 : i32
  %x = arith.extui %byte : i8 to i32
  %third = arith.divsi %x, %three : i32
  return %third : i32
}
