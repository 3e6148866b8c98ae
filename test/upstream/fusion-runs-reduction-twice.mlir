// A row sum that must stay is cloned into the consumer, where it accumulates into an uninitialized
// private cell.

// RUN: %confirm --affine-loop-fusion %s

func.func @fusion_runs_reduction_twice(%x: memref<4x5xi32>, %sums: memref<4xi32>, %out: memref<3xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 5 {
      %v = affine.load %x[%i, %j] : memref<4x5xi32>
      %t = affine.load %sums[%i] : memref<4xi32>
      %s = arith.addi %t, %v : i32
      affine.store %s, %sums[%i] : memref<4xi32>
    }
  }
  affine.for %i = 0 to 3 {
    %v = affine.load %sums[%i] : memref<4xi32>
    affine.store %v, %out[%i] : memref<3xi32>
  }
  return
}
