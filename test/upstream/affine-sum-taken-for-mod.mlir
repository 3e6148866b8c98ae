// x + ((x floordiv q) * q - 1) becomes x mod q, since the sum with -1 is taken for a product.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is -1.
// CHECK: target: result #0 = 0

func.func @sum(%x: index, %q: index) -> index {
  %below = affine.apply affine_map<()[x, q] -> ((x floordiv q) * q - 1)>()[%x, %q]
  %sum = affine.apply affine_map<()[x, below] -> (x + below)>()[%x, %below]
  return %sum : index
}
