// The check of dependences sees only affine loads and stores, so other effects are reordered.

// RUN: %confirm --affine-loop-tile=tile-size=2 %s

func.func @print_rows() {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      vector.print %i : index
    }
  }
  return
}
