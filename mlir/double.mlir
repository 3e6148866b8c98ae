func.func @double(%a: memref<?xi32>, %n: index) {
  %two = arith.constant 2 : i32
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.muli %x, %two : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}
