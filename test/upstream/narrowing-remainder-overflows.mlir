// remsi is narrowed to a width in which it may divide the minimum by -1.

// RUN: %confirm --arith-int-range-narrowing=int-bitwidths-supported=32 %s

func.func @rest(%a: i32, %is_one: i1) -> i64 {
  %minus_one = arith.constant -1 : i64
  %minus_two = arith.constant -2 : i64
  %dividend = arith.extsi %a : i32 to i64
  %divisor = arith.select %is_one, %minus_one, %minus_two : i64
  %rest = arith.remsi %dividend, %divisor : i64
  return %rest : i64
}
