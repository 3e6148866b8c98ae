// An invariant load is hoisted out of a loop that may run zero times, and is then out of bounds.

// RUN: %exit 1 hec opt --affine-loop-invariant-code-motion %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}undefined behavior{{.*}}not equivalent

func.func @spread(%n: index, %in: memref<?xi32>, %out: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %first = affine.load %in[0] : memref<?xi32>
    affine.store %first, %out[%i] : memref<?xi32>
  }
  return
}
