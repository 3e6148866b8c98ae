// Rows are interleaved although each reads a later column of the row before.

// RUN: %confirm --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))' %s

func.func @skew(%a: memref<5x3xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 2 {
      %v = affine.load %a[%i, %j + 1] : memref<5x3xi32>
      affine.store %v, %a[%i + 1, %j] : memref<5x3xi32>
    }
  }
  return
}
