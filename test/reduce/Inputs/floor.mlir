func.func @floor(%a: i128, %b: i128) -> i128 {
  %product = arith.muli %a, %b : i128
  %sum = arith.addi %a, %b : i128
  %quotient = arith.floordivsi %a, %b : i128
  return %quotient : i128
}
