// A recurrence through a memref.cast of the same buffer is vectorized.

// RUN: %confirm --affine-super-vectorize=virtual-vector-size=4 %s

func.func @vectorize_misses_view_dependence(%x: memref<9xf32>) {
  %same = memref.cast %x : memref<9xf32> to memref<?xf32>
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i] : memref<9xf32>
    affine.store %v, %same[%i + 1] : memref<?xf32>
  }
  return
}
