// (a-b) ugt 0 becomes a ugt b, which ignores wraparound.

// RUN: %confirm --canonicalize %s

func.func @index_cmp_of_difference(%a: index, %b: index) -> i32 {
  %zero = index.constant 0
  %d = index.sub %a, %b
  %c = index.cmp ugt(%d, %zero)
  %r = arith.extui %c : i1 to i32
  return %r : i32
}
