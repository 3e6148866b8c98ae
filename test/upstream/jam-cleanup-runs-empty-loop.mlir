// For a negative trip count the cleanup loop starts below zero and runs.

// RUN: %exit 1 hec opt --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))' \
// RUN:   %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @mark(%n: index, %flag: memref<1xi32>, %v: i32) {
  affine.for %i = 0 to affine_map<()[n] -> (n - 1)>()[%n] {
    affine.store %v, %flag[0] : memref<1xi32>
  }
  return
}
