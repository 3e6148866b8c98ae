// Only the start of a 2-D vector.load is mapped through a view, so every other row becomes adjacent rows.

// RUN: %refute --fold-memref-alias-ops %s

!even_rows = memref<2x2xi32, strided<[4, 1]>>

func.func @alias_fold_moves_only_first_lane(%matrix: memref<4x2xi32>) -> vector<2x2xi32> {
  %c0 = arith.constant 0 : index
  %even = memref.subview %matrix[0, 0] [2, 2] [2, 1] : memref<4x2xi32> to !even_rows
  %r = vector.load %even[%c0, %c0] : !even_rows, vector<2x2xi32>
  return %r : vector<2x2xi32>
}
