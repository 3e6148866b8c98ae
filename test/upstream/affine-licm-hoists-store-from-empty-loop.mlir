// An invariant store is hoisted out of a loop that may run zero times.

// RUN: %confirm --affine-loop-invariant-code-motion %s

func.func @affine_licm_hoists_store_from_empty_loop(%flag: memref<1xi32>, %n: index) {
  %c100 = arith.constant 100 : i32
  affine.for %i = 0 to %n {
    affine.store %c100, %flag[0] : memref<1xi32>
  }
  return
}
