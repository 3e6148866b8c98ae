// Two negative trip counts multiply to a positive one, so an empty nest runs.

// RUN: %exit 1 hec opt --affine-loop-coalescing %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @mark(%m: index, %n: index, %flag: memref<1xi32>, %v: i32) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      affine.store %v, %flag[0] : memref<1xi32>
    }
  }
  return
}
