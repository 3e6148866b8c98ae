// RUN: toy-opt --toy-swap-addi --toy-swap-subi %s | FileCheck %s
// CHECK: arith.subi %arg1, %arg0
func.func @subi(%a: i32, %b: i32) -> i32 {
  %result = arith.subi %a, %b : i32
  return %result : i32
}
