// RUN: %conform %s %t

// with %i: 0 | 1 | 2
// with %j: -1 | 0 | 1 | 3
// skips: 32 undefined
func.func @load(%grid: memref<2x4xi32>, %i: index, %j: index) -> vector<3xi32> {
  %0 = vector.load %grid[%i, %j] {nontemporal = true} : memref<2x4xi32>, vector<3xi32>
  return %0 : vector<3xi32>
}

// MLIR lowers a load of several rows only as a transfer.
// natively vector.load %grid[%i, %i]: vector.transfer_read %grid[%i, %i], %pad
// with %i: 0 | 1
func.func @load_rows(%grid: memref<3x4xi32>, %i: index) -> vector<2x2xi32> {
  %pad = arith.constant 99 : i32
  %0 = vector.load %grid[%i, %i] : memref<3x4xi32>, vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

// with %i: 0 | 1 | 2
// with %j: -1 | 0 | 1 | 3
// skips: 32 undefined
func.func @store(%grid: memref<2x4xi32>, %v: vector<3xi32>, %i: index, %j: index) {
  vector.store %v, %grid[%i, %j] {nontemporal = true} : memref<2x4xi32>, vector<3xi32>
  return
}

// A lane that is masked off may lie out of bounds.
// each OP: maskedload | expandload
// with %j: 0 | 2
// with %mask: [1, 0, 1, 1] | [0, 1, 0, 0]
// skips: 8 undefined
func.func @masked_load(%grid: memref<2x4xi32>, %j: index, %mask: vector<4xi1>, %pass: vector<4xi32>)
    -> vector<4xi32> {
  %one = arith.constant 1 : index
  %0 = vector.$OP %grid[%one, %j], %mask, %pass
      : memref<2x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %0 : vector<4xi32>
}

// each OP: maskedstore | compressstore
// with %j: 0 | 2
// with %mask: [1, 0, 1, 1] | [0, 1, 0, 0]
// skips: 8 undefined
func.func @masked_store(%grid: memref<2x4xi32>, %j: index, %mask: vector<4xi1>, %v: vector<4xi32>) {
  %one = arith.constant 1 : index
  vector.$OP %grid[%one, %j], %mask, %v : memref<2x4xi32>, vector<4xi1>, vector<4xi32>
  return
}

// each BASE: memref<2x6xi32> | tensor<2x6xi32>
// each I: i8 | index
// with %offsets: [3, 99, 0, 3] | [-2, 0, -1, 1]
// with %mask: [1, 0, 1, 1]
func.func @gather(%grid: $BASE, %offsets: vector<4x$I>, %mask: vector<4xi1>, %pass: vector<4xi32>)
    -> vector<4xi32> {
  %i = arith.constant 1 : index
  %j = arith.constant 2 : index
  %0 = vector.gather %grid[%i, %j] [%offsets], %mask, %pass
      : $BASE, vector<4x$I>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %0 : vector<4xi32>
}

// with %offsets: [2, 0, 1, 2]
func.func @masked_gather(%row: memref<3xi32>, %offsets: vector<2x2xi32>, %mask: vector<2x2xi1>)
    -> vector<2x2xi32> {
  %zero = arith.constant 0 : index
  %all = vector.constant_mask [2, 2] : vector<2x2xi1>
  %none = arith.constant dense<0> : vector<2x2xi32>
  %0 = vector.mask %mask {
    vector.gather %row[%zero] [%offsets], %all, %none
        : memref<3xi32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi32> into vector<2x2xi32>
  } : vector<2x2xi1> -> vector<2x2xi32>
  %1 = arith.select %mask, %0, %none : vector<2x2xi1>, vector<2x2xi32>
  return %1 : vector<2x2xi32>
}

// Two lanes may not have one offset.
// with %offsets: [3, 99, 0, 2] | [-2, 0, -1, 1] | [1, 1, 0, 1]
// with %mask: [1, 0, 1, 1]
// skips: 4 undefined
func.func @scatter(%grid: memref<2x6xi32>, %offsets: vector<4xi8>, %mask: vector<4xi1>,
                   %v: vector<4xi32>) {
  %i = arith.constant 1 : index
  %j = arith.constant 2 : index
  vector.scatter %grid[%i, %j] [%offsets], %mask, %v
      : memref<2x6xi32>, vector<4xi8>, vector<4xi1>, vector<4xi32>
  return
}

// each BASE: memref<3x?xi32> | tensor<3x?xi32>
// each MAP, IN_BOUNDS, T: (j), [false], vector<2xi32> | (i), [true], vector<2xi32> |
//   (i, j), [true, false], vector<2x2xi32> | (j, 0, i), [false, true, false], vector<3x2x2xi32>
// with %i, %j: 0 | 2
// skips: 32 undefined
func.func @transfer_read(%grid: $BASE, %i: index, %j: index) -> $T {
  %pad = arith.constant 99 : i32
  %0 = vector.transfer_read %grid[%i, %j], %pad
      {permutation_map = affine_map<(i, j) -> $MAP>, in_bounds = $IN_BOUNDS} : $BASE, $T
  return %0 : $T
}

// Only an axis of the vector is padded.
// with %i: -1 | 1 | 2
// with %j: -1 | 1 | 5
// skips: 28 undefined
func.func @transfer_read_outside(%grid: memref<2x3xi32>, %i: index, %j: index) -> vector<3xi32> {
  %pad = arith.constant 99 : i32
  %0 = vector.transfer_read %grid[%i, %j], %pad : memref<2x3xi32>, vector<3xi32>
  return %0 : vector<3xi32>
}

// each MAP, IN_BOUNDS, T: (j), [false], vector<2xi32> | (i), [true], vector<2xi32> |
//   (j, i), [false, false], vector<3x2xi32>
// with %i, %j: 0 | 2
// skips: 8 undefined
func.func @transfer_write(%grid: memref<3x?xi32>, %v: $T, %i: index, %j: index) {
  vector.transfer_write %v, %grid[%i, %j]
      {permutation_map = affine_map<(i, j) -> $MAP>, in_bounds = $IN_BOUNDS} : $T, memref<3x?xi32>
  return
}

func.func @transfer_write_to_a_tensor(%m: tensor<3x3xi32>, %v: vector<2x2xi32>, %i: index)
    -> (tensor<3x3xi32>, tensor<3x3xi32>) {
  %0 = vector.transfer_write %v, %m[%i, %i] : vector<2x2xi32>, tensor<3x3xi32>
  return %0, %m : tensor<3x3xi32>, tensor<3x3xi32>
}

func.func @transfers_of_rank_zero(%from: memref<i32>, %to: memref<i32>) {
  %pad = arith.constant 99 : i32
  %0 = vector.transfer_read %from[], %pad : memref<i32>, vector<i32>
  vector.transfer_write %0, %to[] : vector<i32>, memref<i32>
  return
}

// The mask has the shape of the cells, not that of the vector.
// with %i: 0 | 1
func.func @masked_read(%grid: memref<3x3xi32>, %mask: vector<2x3xi1>, %i: index)
    -> vector<3x2xi32> {
  %pad = arith.constant 99 : i32
  %0 = vector.transfer_read %grid[%i, %i], %pad, %mask
      {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x3xi32>, vector<3x2xi32>
  return %0 : vector<3x2xi32>
}

// A broadcast axis has no part in the mask.
// with %i: 0 | 2
func.func @masked_broadcast(%grid: memref<3x3xi32>, %mask: vector<2xi1>, %i: index)
    -> vector<2x3xi32> {
  %pad = arith.constant 99 : i32
  %0 = vector.mask %mask {
    vector.transfer_read %grid[%i, %i], %pad
        {permutation_map = affine_map<(i, j) -> (i, 0)>, in_bounds = [false, true]}
        : memref<3x3xi32>, vector<2x3xi32>
  } : vector<2xi1> -> vector<2x3xi32>
  return %0 : vector<2x3xi32>
}

// with %i: 0 | 1
func.func @masked_write(%grid: memref<3x3xi32>, %v: vector<2x3xi32>, %mask: vector<3x2xi1>,
                        %i: index) {
  vector.mask %mask {
    vector.transfer_write %v, %grid[%i, %i] {permutation_map = affine_map<(i, j) -> (j, i)>}
        : vector<2x3xi32>, memref<3x3xi32>
  } : vector<3x2xi1>
  return
}

func.func @memref_of_vectors(%m: vector<2x4xi32>) -> vector<2x4xi32> {
  %one = arith.constant 1 : index
  %whole = memref.alloca() : memref<vector<2x4xi32>>
  memref.store %m, %whole[] : memref<vector<2x4xi32>>
  %rows = vector.type_cast %whole : memref<vector<2x4xi32>> to memref<2xvector<4xi32>>
  %row = memref.load %rows[%one] : memref<2xvector<4xi32>>
  affine.store %row, %rows[0] : memref<2xvector<4xi32>>
  %0 = affine.load %whole[] : memref<vector<2x4xi32>>
  return %0 : vector<2x4xi32>
}

func.func @type_cast(%grid: memref<2x4xi32>) -> vector<2x4xi32> {
  %whole = vector.type_cast %grid : memref<2x4xi32> to memref<vector<2x4xi32>>
  %0 = memref.load %whole[] : memref<vector<2x4xi32>>
  return %0 : vector<2x4xi32>
}
