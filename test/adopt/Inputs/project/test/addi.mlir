// RUN: toy-opt --toy-swap-addi --toy-swap-subi %s | FileCheck %s
// CHECK: arith.addi %arg1, %arg0
func.func @addi(%a: i32, %b: i32) -> i32 {
  %result = arith.addi %a, %b : i32
  return %result : i32
}
