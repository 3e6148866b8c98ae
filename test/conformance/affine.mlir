// RUN: %conform %s %t

// each EXPR: x + s | x - 3 * s | x * s | x floordiv 2 | x ceildiv 3 | x mod 5 |
//   (x mod 4) floordiv 3
// with %x, %s: 0 | 1 | -1 | 6 | -7
func.func @apply(%x: index, %s: index) -> index {
  %0 = affine.apply affine_map<(x)[s] -> ($EXPR)>(%x)[%s]
  return %0 : index
}

// each OP: floordiv | ceildiv | mod
// with %x, %s: 0 | 1 | -1 | 3 | 6 | -7
// skips: 54 undefined
func.func @symbolic_divisor(%x: index, %s: index) -> index {
  %0 = affine.apply affine_map<(x)[s] -> (x $OP s)>(%x)[%s]
  return %0 : index
}

// with %x: i64
// skips: 2 poison
func.func @overflow(%x: index) -> index {
  %0 = affine.apply affine_map<(x) -> (2 * x + 1)>(%x)
  return %0 : index
}

// each OP: min | max
// each RESULTS: x * s, 4 | x, -s, 2
// with %x, %s: 0 | 3 | -7
func.func @extreme(%x: index, %s: index) -> index {
  %0 = affine.$OP affine_map<(x)[s] -> ($RESULTS)>(%x)[%s]
  return %0 : index
}

// each BASIS: 2, %n, 3 | %n, 3 | 4, 2, %n
// with %x: 0 | 5 | 11 | 100 | -1 | -7
// with %n: 0 | 1 | 2
// skips: 32 undefined
func.func @delinearize(%x: index, %n: index) -> (index, index, index) {
  %0:3 = affine.delinearize_index %x into ($BASIS) : index, index, index
  return %0#0, %0#1, %0#2 : index, index, index
}

// each BASIS: 2, %n, 3 | %n, 3
// with %i, %j: 0 | 1 | 5 | -2
// with %n: 1 | 4
// skips: 8 undefined
func.func @linearize(%i: index, %j: index, %n: index) -> index {
  %0 = affine.linearize_index [%i, %j, %i] by ($BASIS) : index
  return %0 : index
}

// with %i, %j: 0 | 1 | 3 | -1
// skips: 8 undefined
func.func @linearize_disjoint(%i: index, %j: index) -> index {
  %0 = affine.linearize_index disjoint [%i, %j] by (4, 3) : index
  return %0 : index
}

// The result tells the values of the variable, and their order.
// each BOUNDS: %m to %n | -2 to %n step 3 |
//   max affine_map<()[m] -> (m, 1)>()[%m] to min affine_map<()[n] -> (2 * n, 5)>()[%n] step 2
// with %m, %n: 0 | 1 | 4 | -3
func.func @for(%m: index, %n: index) -> i32 {
  %start = arith.constant 17 : i32
  %0 = affine.for %i = $BOUNDS iter_args(%hash = %start) -> i32 {
    %value = arith.index_cast %i : index to i32
    %scaled = arith.muli %hash, %start : i32
    %next = arith.addi %scaled, %value : i32
    affine.yield %next : i32
  }
  return %0 : i32
}

// each SET: x - s >= 0 | x mod 2 == 0, s - 1 >= 0 | x + s == 0
// with %x, %s: 0 | 1 | -1 | -2
func.func @if(%x: index, %s: index) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  %0 = affine.if affine_set<(x)[s] : ($SET)>(%x)[%s] -> i1 {
    affine.yield %true : i1
  } else {
    affine.yield %false : i1
  }
  return %0 : i1
}

// each FROM, TO: [%i, 2], [0, %i] | [%i floordiv 2, %i mod 3], [1, 2 - symbol(%i)]
// skips: 12 undefined
func.func @load_and_store(%grid: memref<2x?xi32>, %i: index) {
  affine.prefetch %grid$FROM, read, locality<3>, data : memref<2x?xi32>
  %0 = affine.load %grid$FROM : memref<2x?xi32>
  affine.store %0, %grid$TO : memref<2x?xi32>
  return
}

// each FROM, TO: [0, %i], [1, 1] | [1, 2 - %i], [0, %i]
// skips: 8 undefined
func.func @vector_load_and_store(%grid: memref<2x4xi32>, %i: index) {
  %0 = affine.vector_load %grid$FROM : memref<2x4xi32>, vector<2xi32>
  affine.vector_store %0, %grid$TO : memref<2x4xi32>, vector<2xi32>
  return
}

// each BOUNDS: (0, 1) to (2, symbol(%n)) | (max(symbol(%n), 1), 0) to (3, min(symbol(%n), 2, 3)) |
//   (1, 0) to (3, 3) step (1, 2)
func.func @parallel(%grid: memref<3x3xi8>, %n: index) {
  %mark = arith.constant 99 : i8
  affine.parallel (%i, %j) = $BOUNDS {
    affine.store %mark, %grid[%i, %j] : memref<3x3xi8>
  }
  return
}

// An empty loop gives the identity.
// each KIND, T: addi, i8 | muli, i8 | andi, i8 | ori, i8 | addf, f32 | mulf, f32 |
//   maximumf, f32 | minimumf, f32
// with %cells: [3, -5, 6]
func.func @reduction(%cells: memref<3x$T>, %n: index) -> $T {
  %0 = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("$KIND") -> $T {
    %cell = affine.load %cells[%i] : memref<3x$T>
    affine.yield %cell : $T
  }
  return %0 : $T
}

// each KIND: addf | maximumf | minimumf
// with %cells: [nan, 1, -1] | [-inf, -inf, nan] | [-0.0, -0.0, 0.0]
// skips: 6 open
func.func @reduction_of_corners(%cells: memref<3xf32>, %n: index) -> f32 {
  %0 = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("$KIND") -> f32 {
    %cell = affine.load %cells[%i] : memref<3xf32>
    affine.yield %cell : f32
  }
  return %0 : f32
}

// with %n: -5 | -1 | 5
func.func @several_reductions(%n: index) -> (i32, i32) {
  %0:2 = affine.parallel (%i) = (-2) to (symbol(%n)) step (3) reduce ("addi", "muli")
      -> (i32, i32) {
    %value = arith.index_cast %i : index to i32
    %square = arith.muli %value, %value : i32
    affine.yield %square, %value : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}
