// A nest is tiled although a dependence has the distance (1, -1).

// RUN: %confirm --affine-loop-tile=tile-size=2 %s

func.func @skew(%a: memref<5x5xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %v = affine.load %a[%i, %j + 1] : memref<5x5xi32>
      affine.store %v, %a[%i + 1, %j] : memref<5x5xi32>
    }
  }
  return
}
