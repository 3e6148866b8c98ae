// RUN: %conform %s %t

#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#i = affine_map<(i, j) -> (i)>
#j = affine_map<(i, j) -> (j)>

// The body is not commutative, so the result tells the order of the iterations.
// each MAPS, ITERATORS, AXIS: [#ji, #i], ["parallel", "reduction"], 0 |
//   [#ji, #j], ["reduction", "parallel"], 1
// with %m: 3x3 | 2x3
// skips: 4 undefined
func.func @generic(%m: tensor<?x?xi32>, %start: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.generic {indexing_maps = $MAPS, iterator_types = $ITERATORS, doc = "a fold"}
      ins(%m : tensor<?x?xi32>) outs(%start : tensor<3xi32>) {
  ^bb0(%cell: i32, %sum: i32):
    %at = linalg.index $AXIS : index
    %weight = arith.index_cast %at : index to i32
    %scaled = arith.muli %sum, %weight : i32
    %next = arith.subi %cell, %scaled : i32
    linalg.yield %next : i32
  } -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// Iterations that are called parallel may not update one cell.
// each ITERATOR: reduction | parallel
// with %row: 1 | 3
// skips: 4 undefined
func.func @iterator_types(%row: memref<?xi32>, %sum: memref<i32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["$ITERATOR"]}
      ins(%row : memref<?xi32>) outs(%sum : memref<i32>) {
  ^bb0(%cell: i32, %old: i32):
    %new = arith.addi %cell, %old : i32
    linalg.yield %new : i32
  }
  return
}

// with %scale: -3
func.func @several_outputs(%row: memref<5xi32>, %scale: i32, %a: memref<2x3xi32>,
                           %b: memref<3x2xi32>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (2 * i + j)>, affine_map<(i, j) -> ()>, #ij, #ji],
    iterator_types = ["parallel", "parallel"]
  } ins(%row, %scale : memref<5xi32>, i32) outs(%a, %b : memref<2x3xi32>, memref<3x2xi32>) {
  ^bb0(%cell: i32, %factor: i32, %x: i32, %y: i32):
    %product = arith.muli %cell, %factor : i32
    linalg.yield %product, %x : i32, i32
  }
  return
}

func.func @map(%a: memref<2x?xi8>, %b: memref<2x?xi8>, %out: memref<2x?xi8>) {
  linalg.map { arith.subi } ins(%a, %b : memref<2x?xi8>, memref<2x?xi8>) outs(%out : memref<2x?xi8>)
  return
}

// each AXES, T: [1], memref<2x2xi8> | [0, 2], memref<3xi8>
func.func @reduce(%cube: memref<2x3x2xi8>, %out: $T) {
  linalg.reduce { arith.addi } ins(%cube : memref<2x3x2xi8>) outs(%out : $T) dimensions = $AXES
  return
}

// each OP, AXES, T: transpose, permutation = [2, 0, 1], memref<2x1x3xi8> |
//   transpose, permutation = [1, 0, 2], memref<3x1x2xi8> |
//   broadcast, dimensions = [0], memref<2x1x3x2xi8> |
//   broadcast, dimensions = [2, 4], memref<1x3x2x2x2xi8>
func.func @rearrange(%cube: memref<1x3x2xi8>, %out: $T) {
  linalg.$OP ins(%cube : memref<1x3x2xi8>) outs(%out : $T) $AXES
  return
}

// with %a: -0.0 | 2.5
func.func @fill(%a: f32, %out: memref<2x?xf32>) {
  linalg.fill ins(%a : f32) outs(%out : memref<2x?xf32>)
  return
}

// with %low: -1.0
// with %high: 2.5
// with %seed: 0 | -7
func.func @fill_rng(%low: f64, %high: f64, %seed: i32, %out: memref<2x2xf32>) {
  linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%out : memref<2x2xf32>)
  return
}

// each CAST: cast_signed | cast_unsigned
// each T: i32 | f32
func.func @copy(%a: memref<4xi8>, %out: memref<4x$T>) {
  linalg.copy {cast = #linalg.type_fn<$CAST>} ins(%a : memref<4xi8>) outs(%out : memref<4x$T>)
  return
}

// each OP: abs | ceil | erf | exp | floor | log | negf | reciprocal | round | rsqrt | sqrt |
//   square | tanh
// with %a: [0.25, 2.5] | [-0.0, -1.5]
// with %out: [0, 0]
// skips: 2 open
func.func @unary(%a: memref<2xf32>, %out: memref<2xf32>) -> memref<2xf32> {
  %other = memref.alloc() : memref<2xf32>
  linalg.$OP ins(%a : memref<2xf32>) outs(%out : memref<2xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<$OP> ins(%a : memref<2xf32>)
      outs(%other : memref<2xf32>)
  return %other : memref<2xf32>
}

// each OP, KIND, T: add, add, i8 | sub, sub, f32 | mul, mul, i1 | div, div, i8 | div, div, f32 |
//   div_unsigned, div_unsigned, i8 | max, max_signed, i8 | min, min_signed, f32 | powf, powf, f32 |
//   max, max_unsigned, i8 | min, min_unsigned, i8
// skips: 2 open | 2 undefined
func.func @binary(%a: memref<3x$T>, %b: memref<3x$T>, %out: memref<3x$T>, %other: memref<3x$T>) {
  linalg.$OP ins(%a, %b : memref<3x$T>, memref<3x$T>) outs(%out : memref<3x$T>)
  linalg.elementwise kind=#linalg.elementwise_kind<$KIND> ins(%a, %b : memref<3x$T>, memref<3x$T>)
      outs(%other : memref<3x$T>)
  return
}

// each OP: select | elementwise kind=#linalg.elementwise_kind<select>
func.func @select(%c: memref<4xi1>, %a: memref<4xi8>, %out: memref<4xi8>) {
  linalg.$OP ins(%c, %a, %out : memref<4xi1>, memref<4xi8>, memref<4xi8>) outs(%out : memref<4xi8>)
  return
}

func.func @elementwise_with_maps(%a: memref<3x2xi8>, %b: memref<3xi8>, %out: memref<2x3xi8>) {
  linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#ji, #j, #ij]
      ins(%a, %b : memref<3x2xi8>, memref<3xi8>) outs(%out : memref<2x3xi8>)
  return
}

// each AXIS: 0 | 1
// skips: 4 open
func.func @softmax(%m: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.softmax dimension($AXIS) ins(%m : tensor<2x3xf32>) outs(%m : tensor<2x3xf32>)
      -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// each ORDER, AXES, TILES, T: [0, 1], [0, 1], [2, 2], tensor<2x2x2x2xi8> |
//   [1, 0], [1, 0], [3, 2], tensor<2x2x3x2xi8> | [1, 0], [0], [2], tensor<4x2x2xi8>
func.func @pack(%m: tensor<3x4xi8>) -> $T {
  %pad = arith.constant 99 : i8
  %empty = tensor.empty() : $T
  %0 = linalg.pack %m padding_value(%pad : i8) outer_dims_perm = $ORDER inner_dims_pos = $AXES
      inner_tiles = $TILES into %empty : tensor<3x4xi8> -> $T
  return %0 : $T
}

// Without a padding value, each tile must be full.
// with %row: 4 | 3
// skips: 4 undefined
func.func @dynamic_pack(%row: tensor<?xi8>, %out: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %0 = linalg.pack %row inner_dims_pos = [0] inner_tiles = [2] into %out
      : tensor<?xi8> -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}

// each ORDER, AXES, TILES, T: [0, 1], [0, 1], [2, 2], tensor<2x2x2x2xi8> |
//   [1, 0], [1, 0], [3, 2], tensor<2x2x3x2xi8> | [1, 0], [0], [2], tensor<4x2x2xi8>
func.func @unpack(%packed: $T) -> tensor<3x4xi8> {
  %empty = tensor.empty() : tensor<3x4xi8>
  %0 = linalg.unpack %packed outer_dims_perm = $ORDER inner_dims_pos = $AXES inner_tiles = $TILES
      into %empty : $T -> tensor<3x4xi8>
  return %0 : tensor<3x4xi8>
}

// The result may leave out whole tiles, but cannot be longer than the tiles are.
// with %n: 1 | 3 | 5 | 6 | 7
// skips: 4 undefined
func.func @dynamic_unpack(%packed: tensor<?x2xi8>, %n: index) -> tensor<?xi8> {
  %empty = tensor.empty(%n) : tensor<?xi8>
  %0 = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %empty
      : tensor<?x2xi8> -> tensor<?xi8>
  return %0 : tensor<?xi8>
}
