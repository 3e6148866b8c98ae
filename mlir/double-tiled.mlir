func.func @double(%a: memref<?xi32>, %n: index) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = 0 to min affine_map<(t)[n] -> (4, n - t)>(%t)[%n] {
      %x = affine.load %a[%t + %i] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%t + %i] : memref<?xi32>
    }
  }
  return
}
