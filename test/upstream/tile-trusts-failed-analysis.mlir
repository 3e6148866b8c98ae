// A k*k subscript makes dependence analysis fail, which is read as independence; with plain k the
// pass refuses to tile.

// RUN: %confirm --affine-loop-tile=tile-size=2 %s

func.func @tile_trusts_failed_analysis(%a: memref<4x6x9xi32>, %k: index) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %v = affine.load %a[symbol(%k) * symbol(%k), %i, %j * 2 + 1] : memref<4x6x9xi32>
      %w = arith.addi %v, %v : i32
      affine.store %w, %a[symbol(%k) * symbol(%k), %i + 1, %j] : memref<4x6x9xi32>
    }
  }
  return
}
