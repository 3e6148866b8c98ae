// The value of an index_switch is cut to 32 bits, so 2^32 takes case 0.

// RUN: %replay --convert-scf-to-cf %s | FileCheck %s
// The right value is 1.
// CHECK: target: result #0 = 0

func.func @index_switch(%i: index, %x: i32, %y: i32) -> i32 {
  %r = scf.index_switch %i -> i32
  case 0 {
    scf.yield %x : i32
  }
  default {
    scf.yield %y : i32
  }
  return %r : i32
}
