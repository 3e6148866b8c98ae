// A recurrence through a subview and its source is made parallel.

// RUN: %refute --affine-parallelize %s

func.func @shift(%a: memref<8xi32>) {
  %rest = memref.subview %a[1] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1], offset: 1>>
  affine.for %i = 0 to 7 {
    %v = affine.load %a[%i] : memref<8xi32>
    affine.store %v, %rest[%i] : memref<7xi32, strided<[1], offset: 1>>
  }
  return
}
