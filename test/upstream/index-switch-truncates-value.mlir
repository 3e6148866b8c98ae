// The value of an index_switch is cut to 32 bits, so 2^32 takes case 0.

// RUN: %exit 1 hec opt --convert-scf-to-cf %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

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
