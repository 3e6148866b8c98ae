// The lowering of ceildiv negates INT_MIN.

// RUN: %exit 1 hec opt --lower-affine %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @lower_affine_ceildiv_min_dividend(%x: index) -> index {
  %r = affine.apply affine_map<()[s0] -> (s0 ceildiv 4)>()[%x]
  return %r : index
}
