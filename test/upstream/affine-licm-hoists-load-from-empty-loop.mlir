// An invariant load is hoisted out of a loop that may run zero times, and is then out of bounds.

// RUN: %confirm --affine-loop-invariant-code-motion %s

func.func @spread(%n: index, %in: memref<?xi32>, %out: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %first = affine.load %in[0] : memref<?xi32>
    affine.store %first, %out[%i] : memref<?xi32>
  }
  return
}
