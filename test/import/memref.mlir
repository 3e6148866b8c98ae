// RUN: %python %S/Inputs/agree.py %s %runner_utils

memref.global "private" constant @primes : memref<2x2xi32> = dense<[[2, 3], [5, 7]]>

// Cell [i, j] holds 10 * i + j.
func.func private @grid() -> memref<4x6xi32> {
  %grid = memref.alloc() : memref<4x6xi32>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 6 {
      %number = affine.linearize_index [%i, %j] by (10) : index
      %cell = arith.index_cast %number : index to i32
      affine.store %cell, %grid[%i, %j] : memref<4x6xi32>
    }
  }
  return %grid : memref<4x6xi32>
}

func.func @global() -> memref<4x6xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %primes = memref.get_global @primes : memref<2x2xi32>
  %part = memref.subview %grid[1, 4] [2, 2] [2, -3]
      : memref<4x6xi32> to memref<2x2xi32, strided<[12, -3], offset: 10>>
  linalg.copy ins(%primes : memref<2x2xi32>)
      outs(%part : memref<2x2xi32, strided<[12, -3], offset: 10>>)
  return %grid : memref<4x6xi32>
}

func.func @column() -> memref<3xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c2 = arith.constant 2 : index
  %column = memref.subview %grid[1, %c2] [3, 1] [1, 1]
      : memref<4x6xi32> to memref<3xi32, strided<[6], offset: ?>>
  %copy = memref.alloc() : memref<3xi32>
  memref.copy %column, %copy : memref<3xi32, strided<[6], offset: ?>> to memref<3xi32>
  return %copy : memref<3xi32>
}

func.func @reshapes() -> memref<2x4x3xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [3, 2, 4]
      : memref<24xi32> into memref<3x2x4xi32>
  %turned = memref.transpose %cube (i, j, k) -> (j, k, i)
      : memref<3x2x4xi32> to memref<2x4x3xi32, strided<[4, 1, 8]>>
  %copy = memref.alloc() : memref<2x4x3xi32>
  memref.copy %turned, %copy : memref<2x4x3xi32, strided<[4, 1, 8]>> to memref<2x4x3xi32>
  return %copy : memref<2x4x3xi32>
}

// The offset counts from the allocation, not from the subview.
func.func @reinterpret() -> memref<2x3xi32> {
  %returned = call @grid() : () -> memref<4x6xi32>
  %grid = bufferization.clone %returned : memref<4x6xi32> to memref<4x6xi32>
  %part = memref.subview %grid[2, 0] [2, 6] [1, 1]
      : memref<4x6xi32> to memref<2x6xi32, strided<[6, 1], offset: 12>>
  %view = memref.reinterpret_cast %part to offset: [3], sizes: [2, 3], strides: [8, 2]
      : memref<2x6xi32, strided<[6, 1], offset: 12>> to memref<2x3xi32, strided<[8, 2], offset: 3>>
  %copy = memref.alloc() : memref<2x3xi32>
  memref.copy %view, %copy : memref<2x3xi32, strided<[8, 2], offset: 3>> to memref<2x3xi32>
  return %copy : memref<2x3xi32>
}

func.func @metadata() -> vector<5xi32> {
  %grid = memref.alloca() : memref<4x6xi32>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %any = memref.cast %grid : memref<4x6xi32> to memref<?x?xi32>
  %part = memref.subview %any[%c1, 2] [%c2, 2] [%c2, 3]
      : memref<?x?xi32> to memref<?x2xi32, strided<[?, 3], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part
      : memref<?x2xi32, strided<[?, 3], offset: ?>> -> memref<i32>, index, index, index, index, index
  %columns = memref.dim %any, %c1 : memref<?x?xi32>
  %rank = memref.rank %part : memref<?x2xi32, strided<[?, 3], offset: ?>>
  %all = vector.from_elements %offset, %sizes#0, %strides#0, %columns, %rank : vector<5xindex>
  %0 = arith.index_cast %all : vector<5xindex> to vector<5xi32>
  return %0 : vector<5xi32>
}

func.func @realloc() -> memref<4xi32> {
  %old = memref.alloc() : memref<3xi32>
  %v = arith.constant dense<[5, 6, 7]> : vector<3xi32>
  affine.vector_store %v, %old[0] : memref<3xi32>, vector<3xi32>
  %new = memref.realloc %old : memref<3xi32> to memref<4xi32>
  %c8 = arith.constant 8 : i32
  affine.store %c8, %new[3] : memref<4xi32>
  return %new : memref<4xi32>
}
