func.func @stencil(%x: memref<40x30xi32>, %tmp: memref<40x30xi32>, %sums: memref<40xi32>, %bias: i32) {
  %three = arith.constant 3 : i32
  affine.for %i = 0 to 40 {
    affine.for %j = 0 to 30 {
      %first = affine.load %x[0, %j] : memref<40x30xi32>
      %own = affine.load %x[%i, %j] : memref<40x30xi32>
      %scaled = arith.muli %own, %three : i32
      %shifted = arith.addi %scaled, %bias : i32
      %difference = arith.subi %shifted, %first : i32
      affine.store %difference, %tmp[%i, %j] : memref<40x30xi32>
    }
  }
  affine.for %i = 0 to 40 {
    affine.for %j = 0 to 30 {
      %new = affine.load %tmp[%i, %j] : memref<40x30xi32>
      affine.store %new, %x[%i, %j] : memref<40x30xi32>
    }
  }
  affine.for %i = 0 to 40 {
    affine.store %bias, %sums[%i] : memref<40xi32>
  }
  return
}

func.func @unrelated(%a: i32) -> i32 {
  %b = arith.addi %a, %a : i32
  return %b : i32
}
