// A buffer and its cast get separate copies, so a load misses the store before it.

// RUN: %confirm --affine-data-copy-generate='generate-dma=false fast-mem-space=0' %s

func.func @forward(%a: memref<4xi32>, %out: memref<4xi32>, %v: i32) {
  %same = memref.cast %a : memref<4xi32> to memref<?xi32>
  affine.for %i = 0 to 4 {
    affine.store %v, %a[%i] : memref<4xi32>
    %stored = affine.load %same[%i] : memref<?xi32>
    affine.store %stored, %out[%i] : memref<4xi32>
  }
  return
}
