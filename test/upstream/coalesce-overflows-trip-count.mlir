// The trip counts of scf loops are multiplied in the loops' own type, so 16 by 16 in i8 never runs.

// RUN: %confirm --affine-loop-coalescing %s

func.func @fill(%out: memref<i32>, %v: i32) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %size = arith.constant 16 : i8
  scf.for %i = %zero to %size step %one : i8 {
    scf.for %j = %zero to %size step %one : i8 {
      memref.store %v, %out[] : memref<i32>
    }
  }
  return
}
