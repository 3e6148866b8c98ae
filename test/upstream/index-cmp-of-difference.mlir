// (a-b) ugt 0 becomes a ugt b, which ignores wraparound.

// RUN: %exit 1 hec opt --canonicalize %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @index_cmp_of_difference(%a: index, %b: index) -> i32 {
  %zero = index.constant 0
  %d = index.sub %a, %b
  %c = index.cmp ugt(%d, %zero)
  %r = arith.extui %c : i1 to i32
  return %r : i32
}
