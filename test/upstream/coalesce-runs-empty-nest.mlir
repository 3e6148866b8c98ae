// Two negative trip counts multiply to a positive one, so an empty nest runs.

// RUN: %refute --affine-loop-coalescing %s

func.func @mark(%m: index, %n: index, %flag: memref<1xi32>, %v: i32) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      affine.store %v, %flag[0] : memref<1xi32>
    }
  }
  return
}
