// A subscript that is made from a size is no stride, although the two are equal.

// RUN: mlir-opt %s --convert-to-llvm --reconcile-unrealized-casts | hec check %s -

func.func @last_column(%a: memref<?x?xi32>, %i: index) -> i32 {
  %one = arith.constant 1 : index
  %back = arith.constant -1 : index
  %columns = memref.dim %a, %one : memref<?x?xi32>
  %last = arith.addi %columns, %back : index
  %x = memref.load %a[%i, %last] : memref<?x?xi32>
  return %x : i32
}
