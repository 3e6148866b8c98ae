// A memref.store blocks the redirect to the fast buffer, but that uninitialized buffer is still
// copied out.

// RUN: %confirm --affine-data-copy-generate='generate-dma=false fast-mem-space=0' %s

func.func @data_copy_unfilled_buffer(%x: memref<6xi32>) {
  %c60 = arith.constant 60 : i32
  %c70 = arith.constant 70 : i32
  affine.for %i = 0 to 6 {
    affine.store %c60, %x[%i] : memref<6xi32>
    memref.store %c70, %x[%i] : memref<6xi32>
  }
  return
}
