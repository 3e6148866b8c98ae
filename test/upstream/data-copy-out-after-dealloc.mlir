// The copy back to a buffer comes after its dealloc.

// RUN: %refute --affine-data-copy-generate='generate-dma=false fast-mem-space=0' %s

func.func @scratch(%v: i32) {
  %scratch = memref.alloc() : memref<3xi32>
  affine.for %i = 0 to 3 {
    affine.store %v, %scratch[%i] : memref<3xi32>
  }
  affine.store %v, %scratch[0] : memref<3xi32>
  memref.dealloc %scratch : memref<3xi32>
  return
}
