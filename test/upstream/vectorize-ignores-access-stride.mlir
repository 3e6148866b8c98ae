// A load of in[3*i] becomes a contiguous vector read.

// RUN: %confirm --affine-super-vectorize=virtual-vector-size=4 %s

func.func @vectorize_ignores_access_stride(%in: memref<24xf32>, %out: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %in[%i * 3] : memref<24xf32>
    affine.store %v, %out[%i] : memref<8xf32>
  }
  return
}
