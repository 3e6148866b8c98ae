// A load is hoisted out of a loop in which a call writes its cell.

// RUN: %confirm --affine-loop-invariant-code-motion %s

func.func @double(%cell: memref<1xi32>) {
  affine.for %i = 0 to 3 {
    %v = affine.load %cell[0] : memref<1xi32>
    func.call @add(%cell, %v) : (memref<1xi32>, i32) -> ()
  }
  return
}

func.func @add(%cell: memref<1xi32>, %v: i32) {
  %old = affine.load %cell[0] : memref<1xi32>
  %new = arith.addi %old, %v : i32
  affine.store %new, %cell[0] : memref<1xi32>
  return
}
