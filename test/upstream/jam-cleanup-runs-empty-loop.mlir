// For a negative trip count the cleanup loop starts below zero and runs.

// RUN: %confirm --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))' %s

func.func @mark(%n: index, %flag: memref<1xi32>, %v: i32) {
  affine.for %i = 0 to affine_map<()[n] -> (n - 1)>()[%n] {
    affine.store %v, %flag[0] : memref<1xi32>
  }
  return
}
