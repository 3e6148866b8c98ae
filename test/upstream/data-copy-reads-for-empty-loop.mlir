// The copy is made even if the loop is empty, and then reads out of bounds.

// RUN: %confirm --affine-data-copy-generate='generate-dma=false fast-mem-space=0' %s

func.func @spread(%n: index, %a: memref<?xi32>, %out: memref<4xi32>) {
  affine.for %i = 0 to %n {
    %v = affine.load %a[0] : memref<?xi32>
    affine.store %v, %out[%i] : memref<4xi32>
  }
  return
}
