// The consumer overwrites x[0], which later producer iterations still read.

// RUN: %confirm --affine-loop-fusion %s

func.func @fusion_overwrites_producer_input(%x: memref<8xi32>, %tmp: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %first = affine.load %x[0] : memref<8xi32>
    %v = affine.load %x[%i] : memref<8xi32>
    %d = arith.subi %v, %first : i32
    affine.store %d, %tmp[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %tmp[%i] : memref<8xi32>
    affine.store %v, %x[%i] : memref<8xi32>
  }
  return
}
