// A transfer_read is folded through an expand_shape, and then reads the next row where it gave the padding.

// RUN: %confirm --fold-memref-alias-ops %s

func.func @alias_fold_reads_past_row(%flat: memref<4xi32>, %padding: i32) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
  %r = vector.transfer_read %rows[%c0, %c0], %padding : memref<2x2xi32>, vector<4xi32>
  return %r : vector<4xi32>
}
