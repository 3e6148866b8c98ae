// An in-place producer is kept and also recomputed in the consumer, so head gets x+14 for x+7.

// RUN: %confirm --affine-loop-fusion %s

func.func @fusion_repeats_in_place_update(%x: memref<10xi32>, %head: memref<6xi32>) {
  %c7 = arith.constant 7 : i32
  affine.for %i = 0 to 10 {
    %v = affine.load %x[%i] : memref<10xi32>
    %w = arith.addi %v, %c7 : i32
    affine.store %w, %x[%i] : memref<10xi32>
  }
  affine.for %i = 0 to 6 {
    %v = affine.load %x[%i] : memref<10xi32>
    affine.store %v, %head[%i] : memref<6xi32>
  }
  return
}
