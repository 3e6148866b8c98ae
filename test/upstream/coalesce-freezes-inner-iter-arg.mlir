// The inner affine.for iter_arg is replaced by its initial value, which loses the prefix sum.

// RUN: %confirm --affine-loop-coalescing %s

func.func @coalesce_freezes_inner_iter_arg(%x: memref<3x5xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %i = 0 to 3 {
    %r = affine.for %j = 0 to 5 iter_args(%sum = %c0) -> (i32) {
      %v = affine.load %x[%i, %j] : memref<3x5xi32>
      %s = arith.addi %sum, %v : i32
      affine.store %s, %x[%i, %j] : memref<3x5xi32>
      affine.yield %s : i32
    }
  }
  return
}
