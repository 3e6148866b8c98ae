// The offset of the second row is the stride itself, with no product.

// RUN: mlir-opt %s --expand-strided-metadata --lower-affine --convert-to-llvm | hec check %s -

func.func @second_row(%a: memref<?x?xi32>, %j: index) -> i32 {
  %row = memref.subview %a[1, 0] [1, 10] [1, 1] : memref<?x?xi32> to memref<10xi32, strided<[1], offset: ?>>
  %x = memref.load %row[%j] : memref<10xi32, strided<[1], offset: ?>>
  return %x : i32
}
