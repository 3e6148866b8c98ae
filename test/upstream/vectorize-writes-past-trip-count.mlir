// Nine iterations become three unmasked 4-lane writes, so out[9..11] change.

// RUN: %confirm --affine-super-vectorize=virtual-vector-size=4 %s

func.func @vectorize_writes_past_trip_count(%in: memref<12xf32>, %out: memref<12xf32>) {
  affine.for %i = 0 to 9 {
    %v = affine.load %in[%i] : memref<12xf32>
    affine.store %v, %out[%i] : memref<12xf32>
  }
  return
}
