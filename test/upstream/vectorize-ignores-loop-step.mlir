// A loop of step 2 gets contiguous vector writes.

// RUN: %confirm --affine-super-vectorize=virtual-vector-size=4 %s

func.func @fill_even(%out: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 8 step 2 {
    affine.store %v, %out[%i] : memref<8xi32>
  }
  return
}
