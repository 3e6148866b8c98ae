// The first index of a disjoint linearize_index is dropped under a bound of 1, although it may be negative.

// RUN: %confirm --canonicalize %s

func.func @position(%row: index, %column: index) -> index {
  %0 = affine.linearize_index disjoint [%row, %column] by (1, 8) : index
  return %0 : index
}
