// ipowi(x, -2) becomes 1 / (x * x), whose product may wrap to 1 or 0.

// RUN: %refute --test-math-algebraic-simplification %s
// RUN: mlir-opt --test-math-algebraic-simplification %s | %execute | FileCheck %s
// The right value is 0.
// CHECK: {{^1$}}

func.func @inverse_square(%x: i8) -> i8 {
  %exponent = arith.constant -2 : i8
  %power = math.ipowi %x, %exponent : i8
  return %power : i8
}

func.func @main() {
  %x = arith.constant 127 : i8
  %power = call @inverse_square(%x) : (i8) -> i8
  vector.print %power : i8
  return
}
