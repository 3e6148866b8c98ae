// Two negative trip counts multiply to a positive one, so an empty nest runs.

// RUN: %confirm --affine-loop-coalescing %s

func.func @mark(%m: index, %n: index, %v: i32) {
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      vector.print %v : i32
    }
  }
  return
}
