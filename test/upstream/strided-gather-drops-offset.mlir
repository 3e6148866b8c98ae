// A gather from a column becomes one from the flattened matrix, without the offset of the column.

// RUN: %refute --test-vector-gather-lowering %s
// RUN: mlir-opt --test-vector-gather-lowering %s \
// RUN:   | mlir-opt --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// The right value is 21.
// CHECK: 20

!column = memref<4xi32, strided<[3], offset: 1>>

func.func @strided_gather_drops_offset(%matrix: memref<4x3xi32>, %rows: vector<2xindex>, %mask: vector<2xi1>, %rest: vector<2xi32>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %column = memref.subview %matrix[0, 1] [4, 1] [1, 1] : memref<4x3xi32> to !column
  %r = vector.gather %column[%c0] [%rows], %mask, %rest : !column, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}

memref.global "private" constant @matrix : memref<4x3xi32> = dense<[[0, 1, 2], [10, 11, 12], [20, 21, 22], [30, 31, 32]]>

func.func @main() -> i32 {
  %matrix = memref.get_global @matrix : memref<4x3xi32>
  %rows = arith.constant dense<2> : vector<2xindex>
  %mask = arith.constant dense<true> : vector<2xi1>
  %rest = arith.constant dense<0> : vector<2xi32>
  %all = call @strided_gather_drops_offset(%matrix, %rows, %mask, %rest)
      : (memref<4x3xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32>) -> vector<2xi32>
  %r = vector.extract %all[0] : i32 from vector<2xi32>
  return %r : i32
}
