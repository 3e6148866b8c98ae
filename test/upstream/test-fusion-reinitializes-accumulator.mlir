// The zeroing loop is fused under the reduction loop, so the accumulator is reset for every row.

// RUN: %confirm --test-loop-fusion=test-loop-fusion-utilities %s

func.func @test_fusion_reinitializes_accumulator(%x: memref<5x3xi32>, %acc: memref<3xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %j = 0 to 3 {
    affine.store %c0, %acc[%j] : memref<3xi32>
  }
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 3 {
      %v = affine.load %x[%i, %j] : memref<5x3xi32>
      %t = affine.load %acc[%j] : memref<3xi32>
      %s = arith.addi %t, %v : i32
      affine.store %s, %acc[%j] : memref<3xi32>
    }
  }
  return
}
