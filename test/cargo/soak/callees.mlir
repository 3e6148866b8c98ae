// What a random program may call.

func.func @mix(%a: i32, %b: i32) -> i32 {
  %c31 = arith.constant 31 : i32
  %scaled = arith.muli %a, %c31 : i32
  %mixed = arith.xori %scaled, %b : i32
  return %mixed : i32
}

func.func @bump(%buffer: memref<24xi32>, %by: i32) {
  %old = affine.load %buffer[1] : memref<24xi32>
  %new = arith.addi %old, %by : i32
  affine.store %new, %buffer[1] : memref<24xi32>
  return
}
