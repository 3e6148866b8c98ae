// RUN: %python %S/Inputs/agree.py %s %runner_utils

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

func.func @load_and_store() -> memref<4x6xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = vector.load %grid[%c2, %c1] : memref<4x6xi32>, vector<4xi32>
  vector.store %0, %grid[%c1, %c2] : memref<4x6xi32>, vector<4xi32>
  %1 = affine.vector_load %grid[0, %c1 + 2] : memref<4x6xi32>, vector<3xi32>
  affine.vector_store %1, %grid[3, 0] : memref<4x6xi32>, vector<3xi32>
  return %grid : memref<4x6xi32>
}

func.func @padded_read() -> vector<5x2x3xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %0 = vector.transfer_read %grid[%c2, %c2], %pad
      {permutation_map = affine_map<(i, j) -> (j, 0, i)>, in_bounds = [false, true, false]}
      : memref<4x6xi32>, vector<5x2x3xi32>
  return %0 : vector<5x2x3xi32>
}

// The mask has the shape of the cells, not that of the vector.
func.func @masked_read() -> vector<3x2xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %mask = arith.constant dense<[[true, false, true], [false, true, true]]> : vector<2x3xi1>
  %0 = vector.transfer_read %grid[%c1, %c1], %pad, %mask
      {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<4x6xi32>, vector<3x2xi32>
  return %0 : vector<3x2xi32>
}

func.func @masked_write() -> memref<4x6xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c2 = arith.constant 2 : index
  %v = arith.constant dense<[[-1, -2, -3], [-4, -5, -6]]> : vector<2x3xi32>
  %mask = vector.constant_mask [3, 1] : vector<3x2xi1>
  vector.mask %mask {
    vector.transfer_write %v, %grid[%c2, %c2] {permutation_map = affine_map<(i, j) -> (j, i)>}
        : vector<2x3xi32>, memref<4x6xi32>
  } : vector<3x2xi1>
  return %grid : memref<4x6xi32>
}

func.func @masked_and_packed() -> memref<4x6xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %other = arith.constant dense<[false, true, true, false]> : vector<4xi1>
  %pass = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %0 = vector.maskedload %grid[%c3, %c1], %mask, %pass
      : memref<4x6xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %1 = vector.expandload %grid[%c2, %c1], %mask, %pass
      : memref<4x6xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.compressstore %grid[%c0, %c3], %other, %0 : memref<4x6xi32>, vector<4xi1>, vector<4xi32>
  vector.maskedstore %grid[%c1, %c1], %other, %1 : memref<4x6xi32>, vector<4xi1>, vector<4xi32>
  return %grid : memref<4x6xi32>
}

func.func @gather_and_scatter() -> memref<4x6xi32> {
  %grid = call @grid() : () -> memref<4x6xi32>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %from = arith.constant dense<[4, 99, 0, 2]> : vector<4xi32>
  %to = arith.constant dense<[3, 1, 0, 2]> : vector<4xi32>
  %all = vector.constant_mask [4] : vector<4xi1>
  %0 = vector.gather %grid[%c2, %c1] [%from], %mask, %from
      : memref<4x6xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.scatter %grid[%c1, %c2] [%to], %all, %0
      : memref<4x6xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return %grid : memref<4x6xi32>
}

func.func @memref_of_vectors() -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
  %whole = memref.alloca() : memref<vector<2x4xi32>>
  memref.store %v, %whole[] : memref<vector<2x4xi32>>
  %rows = vector.type_cast %whole : memref<vector<2x4xi32>> to memref<2xvector<4xi32>>
  %row = memref.load %rows[%c1] : memref<2xvector<4xi32>>
  affine.store %row, %rows[%c0] : memref<2xvector<4xi32>>
  %0 = affine.load %whole[] : memref<vector<2x4xi32>>
  return %0 : vector<2x4xi32>
}
