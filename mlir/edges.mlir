// A separable edge filter: a difference along each row, then a sum down each column.
func.func @edges(%image: memref<42x62xf32>, %out: memref<40x60xf32>) {
  %slope = memref.alloc() : memref<42x60xf32>
  affine.for %y = 0 to 42 {
    affine.for %x = 0 to 60 {
      %left = affine.load %image[%y, %x] : memref<42x62xf32>
      %right = affine.load %image[%y, %x + 2] : memref<42x62xf32>
      %difference = arith.subf %right, %left : f32
      affine.store %difference, %slope[%y, %x] : memref<42x60xf32>
    }
  }
  affine.for %y = 0 to 40 {
    affine.for %x = 0 to 60 {
      %above = affine.load %slope[%y, %x] : memref<42x60xf32>
      %here = affine.load %slope[%y + 1, %x] : memref<42x60xf32>
      %below = affine.load %slope[%y + 2, %x] : memref<42x60xf32>
      %upper = arith.addf %above, %here : f32
      %sum = arith.addf %upper, %below : f32
      affine.store %sum, %out[%y, %x] : memref<40x60xf32>
    }
  }
  memref.dealloc %slope : memref<42x60xf32>
  return
}
