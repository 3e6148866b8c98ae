// The lowering of ceildiv negates INT_MIN.

// RUN: %replay --lower-affine %s | FileCheck %s
// The right value is negative.
// CHECK: target: result #0 = 2305843009213693952

func.func @lower_affine_ceildiv_min_dividend(%x: index) -> index {
  %r = affine.apply affine_map<()[s0] -> (s0 ceildiv 4)>()[%x]
  return %r : index
}
