// A stride-2 write gets no copy-in, so the copy-out fills the odd cells with uninitialized data.

// RUN: %confirm --affine-data-copy-generate='generate-dma=false fast-mem-space=0' %s

func.func @data_copy_overwrites_gaps(%out: memref<8xi32>) {
  %mark = arith.constant 100 : i32
  affine.for %i = 0 to 4 {
    affine.store %mark, %out[%i * 2] : memref<8xi32>
  }
  return
}
