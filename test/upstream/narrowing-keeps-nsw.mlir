// A sum that fits the narrow type only as unsigned keeps its nsw.

// RUN: %refute --arith-int-range-narrowing=int-bitwidths-supported=8 %s

func.func @sum(%a: i7, %b: i7) -> i32 {
  %wide_a = arith.extui %a : i7 to i32
  %wide_b = arith.extui %b : i7 to i32
  %sum = arith.addi %wide_a, %wide_b overflow<nsw> : i32
  return %sum : i32
}
