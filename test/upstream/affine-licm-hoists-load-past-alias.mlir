// A load and a store to one cell through a memref.cast are both hoisted, so three increments become
// one.

// RUN: %confirm --affine-loop-invariant-code-motion %s

func.func @affine_licm_hoists_load_past_alias(%cell: memref<1xi32>) {
  %c1 = arith.constant 1 : i32
  %view = memref.cast %cell : memref<1xi32> to memref<?xi32>
  affine.for %i = 0 to 3 {
    %v = affine.load %cell[0] : memref<1xi32>
    %w = arith.addi %v, %c1 : i32
    affine.store %w, %view[0] : memref<?xi32>
  }
  return
}
