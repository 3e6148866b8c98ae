// The copy is made even if the loop is empty, and then reads out of bounds.

// RUN: %exit 1 hec opt --affine-data-copy-generate='generate-dma=false fast-mem-space=0' \
// RUN:   %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @spread(%n: index, %a: memref<?xi32>, %out: memref<4xi32>) {
  affine.for %i = 0 to %n {
    %v = affine.load %a[0] : memref<?xi32>
    affine.store %v, %out[%i] : memref<4xi32>
  }
  return
}
