// Two negative trip counts of scf loops multiply to a positive one, so an empty nest runs.

// RUN: %confirm --affine-loop-coalescing %s

func.func @mark(%from: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %from to %c0 step %c1 {
    scf.for %j = %from to %c0 step %c1 {
      vector.print %v : i32
    }
  }
  return
}
