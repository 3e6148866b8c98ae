// RUN: %conform %s %t

!Any1 = memref<?xi32, strided<[?], offset: ?>>
!Pair = memref<2xi32, strided<[?], offset: ?>>
!Any2 = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" constant @primes : memref<2x2xi32> = dense<[[2, 3], [5, 7]]>
memref.global "private" constant @sevens : memref<2x2xi32> = dense<7>

// each NAME: primes | sevens
func.func @global(%grid: memref<4x6xi32>) {
  %global = memref.get_global @$NAME : memref<2x2xi32>
  %part = memref.subview %grid[1, 4] [2, 2] [2, -3]
      : memref<4x6xi32> to memref<2x2xi32, strided<[12, -3], offset: 10>>
  memref.copy %global, %part : memref<2x2xi32> to memref<2x2xi32, strided<[12, -3], offset: 10>>
  return
}

// each T: i1 | i32 | f16 | index
// with %i: -1 | 0 | 1 | 2
// with %j: 0 | 2
// skips: 64 undefined
func.func @load_and_store(%grid: memref<2x?x$T>, %i: index, %j: index) {
  %one = arith.constant 1 : index
  memref.prefetch %grid[%i, %j], write, locality<0>, data : memref<2x?x$T>
  %0 = memref.load %grid[%i, %j] {nontemporal = true} : memref<2x?x$T>
  memref.store %0, %grid[%one, %i] {nontemporal = true} : memref<2x?x$T>
  return
}

// each OP: alloc | alloca
// each ALIGNMENT: {} | {alignment = 64}
// with %n: -1 | 0 | 3
// skips: 32 undefined
func.func @allocation(%n: index, %cells: memref<3x2xi32>) -> memref<3x2xi32> {
  %0 = memref.$OP(%n) $ALIGNMENT : memref<?x2xi32>
  %1 = memref.alloc() : memref<3x2xi32>
  memref.copy %cells, %0 : memref<3x2xi32> to memref<?x2xi32>
  memref.copy %0, %1 : memref<?x2xi32> to memref<3x2xi32>
  return %1 : memref<3x2xi32>
}

// skips: 4 undefined
func.func @dealloc(%cell: memref<i32>, %early: i1) -> i32 {
  %0 = memref.alloc() : memref<i32>
  memref.copy %cell, %0 : memref<i32> to memref<i32>
  scf.if %early {
    memref.dealloc %0 : memref<i32>
  }
  %1 = memref.load %0[] : memref<i32>
  memref.dealloc %0 : memref<i32>
  return %1 : i32
}

// skips: 7 poison
func.func @fresh_memory(%a: i8, %written: i1) -> i8 {
  %cell = memref.alloc() : memref<i8>
  scf.if %written {
    memref.store %a, %cell[] : memref<i8>
  }
  %0 = memref.load %cell[] : memref<i8>
  return %0 : i8
}

// Narrow-type emulation stores four bits like this.
func.func @fresh_bits_masked(%a: i8) -> (i8, i8, i8, i4, i16) {
  %cell = memref.alloc() : memref<i8>
  %fresh = memref.load %cell[] : memref<i8>
  %c4 = arith.constant 4 : i8
  %low = arith.constant 15 : i8
  %high = arith.constant 240 : i8
  %kept = arith.andi %fresh, %high : i8
  %new = arith.andi %a, %low : i8
  %byte = arith.ori %kept, %new : i8
  %cleared = arith.andi %byte, %low : i8
  %set = arith.ori %byte, %high : i8
  %raised = arith.shli %byte, %c4 : i8
  %truncated = arith.trunci %byte : i8 to i4
  %c8 = arith.constant 8 : i16
  %wide = arith.extui %fresh : i8 to i16
  %lowered = arith.shrui %wide, %c8 : i16
  return %cleared, %set, %raised, %truncated, %lowered : i8, i8, i8, i4, i16
}

func.func @alloca_scope(%a: i32) -> i32 {
  %0 = memref.alloca_scope -> i32 {
    %cell = memref.alloca() : memref<i32>
    memref.store %a, %cell[] : memref<i32>
    %1 = memref.load %cell[] : memref<i32>
    memref.alloca_scope.return %1 : i32
  }
  return %0 : i32
}

// The result is poison if it has a cell that is neither kept nor stored to.
// each ALIGNMENT: {} | {alignment = 32}
// with %n: 1 | 3 | 4 | 5
// skips: 8 poison
func.func @realloc(%cells: memref<3xi32>, %n: index) -> memref<?xi32> {
  %old = memref.alloc() : memref<3xi32>
  memref.copy %cells, %old : memref<3xi32> to memref<3xi32>
  %new = memref.realloc %old(%n) $ALIGNMENT : memref<3xi32> to memref<?xi32>
  %mark = arith.constant 99 : i32
  affine.store %mark, %new[symbol(%n) - 1] : memref<?xi32>
  return %new : memref<?xi32>
}

// with %grid: 2x5 | 0x1
// with %axis: 0 | 1
func.func @dim_and_rank(%grid: memref<?x?xi8>, %axis: index) -> (index, index) {
  %0 = memref.dim %grid, %axis : memref<?x?xi8>
  %1 = memref.rank %grid : memref<?x?xi8>
  return %0, %1 : index, index
}

// with %row: 2 | 3
// skips: 4 undefined
func.func @cast(%row: memref<?xi32>) -> memref<3xi32, strided<[?], offset: ?>> {
  %0 = memref.cast %row : memref<?xi32> to memref<3xi32, strided<[?], offset: ?>>
  return %0 : memref<3xi32, strided<[?], offset: ?>>
}

func.func @memory_space_cast(%row: memref<3xi32>, %i: index) {
  %far = memref.memory_space_cast %row : memref<3xi32> to memref<3xi32, 1>
  %0 = affine.load %far[symbol(%i) mod 3] : memref<3xi32, 1>
  affine.store %0, %far[1] : memref<3xi32, 1>
  return
}

func.func @assume_alignment(%x: i32) -> i32 {
  %a = memref.alloca() {alignment = 64} : memref<2xi32>
  %aligned = memref.assume_alignment %a, 16 : memref<2xi32>
  affine.store %x, %aligned[1] : memref<2xi32>
  %0 = affine.load %a[1] : memref<2xi32>
  return %0 : i32
}

func.func @distinct_objects(%a: memref<2xi32>, %b: memref<?xi32>) -> i32 {
  %x, %y = memref.distinct_objects %a, %b : memref<2xi32>, memref<?xi32>
  %0 = affine.load %x[0] : memref<2xi32>
  affine.store %0, %y[2] : memref<?xi32>
  %1 = affine.load %y[1] : memref<?xi32>
  return %1 : i32
}

// with %offset, %size: 0 | 2
// with %stride: 1 | 2 | -1
// skips: 8 undefined
func.func @subview(%grid: memref<3x4xi32>, %offset: index, %size: index, %stride: index)
    -> memref<2x?xi32, strided<[4, ?], offset: ?>> {
  %0 = memref.subview %grid[1, %offset] [2, %size] [1, %stride]
      : memref<3x4xi32> to memref<2x?xi32, strided<[4, ?], offset: ?>>
  return %0 : memref<2x?xi32, strided<[4, ?], offset: ?>>
}

// each SLICE, STRIDE: [1, %i] [2, 1] [1, 1], 4 | [%i, 0] [1, 2] [1, 3], 3
func.func @rank_reducing_subview(%grid: memref<4x4xi32>, %i: index)
    -> memref<2xi32, strided<[$STRIDE], offset: ?>> {
  %0 = memref.subview %grid$SLICE : memref<4x4xi32> to memref<2xi32, strided<[$STRIDE], offset: ?>>
  return %0 : memref<2xi32, strided<[$STRIDE], offset: ?>>
}

// Only the type says which of two axes of size 1 is dropped.
// each STRIDE: 6 | 1
func.func @stride_of_the_kept_axis(%grid: memref<4x6xi32>) -> index {
  %0 = memref.subview %grid[1, 2] [1, 1] [1, 1]
      : memref<4x6xi32> to memref<1xi32, strided<[$STRIDE], offset: 8>>
  %1 = memref.cast %0 : memref<1xi32, strided<[$STRIDE], offset: 8>> to !Any1
  %base, %offset, %size, %stride = memref.extract_strided_metadata %1
      : !Any1 -> memref<i32>, index, index, index
  return %stride : index
}

// each SIZES: [1, 2] | [2, 1]
// with %grid: 2x5
// with %i: 1 | 2
func.func @dynamic_stride_of_the_kept_axis(%grid: memref<?x?xi32>, %i: index) -> index {
  %0 = memref.subview %grid[0, %i] $SIZES [1, %i] : memref<?x?xi32> to !Pair
  %base, %offset, %size, %stride = memref.extract_strided_metadata %0
      : !Pair -> memref<i32>, index, index, index
  return %stride : index
}

// with %i, %n: 1 | 2
func.func @metadata(%grid: memref<?x6xi32>, %i: index, %n: index)
    -> (i32, index, index, index, index, index) {
  %part = memref.subview %grid[0, %i] [%n, 2] [%i, 3]
      : memref<?x6xi32> to memref<?x2xi32, strided<[?, 3], offset: ?>>
  %any = memref.cast %part : memref<?x2xi32, strided<[?, 3], offset: ?>> to !Any2
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %any
      : !Any2 -> memref<i32>, index, index, index, index, index
  %first = memref.load %base[] : memref<i32>
  return %first, %offset, %sizes#0, %sizes#1, %strides#0, %strides#1
      : i32, index, index, index, index, index
}

// each ORDER, T: (j, k, i), memref<2x4x3xi32, strided<[4, 1, 8]>> |
//   (k, j, i), memref<4x2x3xi32, strided<[1, 4, 8]>>
func.func @transpose(%cube: memref<3x2x4xi32>) -> $T {
  %0 = memref.transpose %cube (i, j, k) -> $ORDER : memref<3x2x4xi32> to $T
  return %0 : $T
}

// each GROUPS, T: [[0, 1], [2]], memref<?x2xi32> | [[0], [1, 2]], memref<2x?xi32> |
//   [[0, 1, 2]], memref<?xi32>
func.func @collapse_shape(%cube: memref<2x?x2xi32>) -> $T {
  %0 = memref.collapse_shape %cube $GROUPS : memref<2x?x2xi32> into $T
  return %0 : $T
}

func.func @collapse_a_view(%cube: memref<2x3x4xi32>) -> memref<6xi32, strided<[4], offset: 1>> {
  %part = memref.subview %cube[0, 0, 1] [2, 3, 1] [1, 1, 1]
      : memref<2x3x4xi32> to memref<2x3xi32, strided<[12, 4], offset: 1>>
  %0 = memref.collapse_shape %part [[0, 1]]
      : memref<2x3xi32, strided<[12, 4], offset: 1>> into memref<6xi32, strided<[4], offset: 1>>
  return %0 : memref<6xi32, strided<[4], offset: 1>>
}

// each GROUPS, SHAPE, T: [[0, 1], [2]], [%n, 2, 4], memref<?x2x4xi32> |
//   [[0], [1, 2]], [%n, 2, 2], memref<?x2x2xi32>
// with %grid: 2x4 | 6x4
// with %n: 1 | 2 | 3
// skips: 36 undefined
func.func @expand_shape(%grid: memref<?x4xi32>, %n: index) -> $T {
  %0 = memref.expand_shape %grid $GROUPS output_shape $SHAPE : memref<?x4xi32> into $T
  return %0 : $T
}

// with %shape: [3, 2] | [1, 6]
func.func @reshape(%grid: memref<2x3xi32>, %shape: memref<2xindex>) -> memref<?x?xi32> {
  %0 = memref.reshape %grid(%shape) : (memref<2x3xi32>, memref<2xindex>) -> memref<?x?xi32>
  return %0 : memref<?x?xi32>
}

// The offset counts from the allocation, not from the subview.
// each OFFSET, SIZES, STRIDES, T: 3, [2, 3], [8, 2], memref<2x3xi32, strided<[8, 2], offset: 3>> |
//   %n, [%n], [5], memref<?xi32, strided<[5], offset: ?>> |
//   9, [2, 2], [-7, %n], memref<2x2xi32, strided<[-7, ?], offset: 9>>
func.func @reinterpret_cast(%grid: memref<4x6xi32>, %n: index) -> $T {
  %part = memref.subview %grid[2, 0] [2, 6] [1, 1]
      : memref<4x6xi32> to memref<2x6xi32, strided<[6, 1], offset: 12>>
  %0 = memref.reinterpret_cast %part to offset: [$OFFSET], sizes: $SIZES, strides: $STRIDES
      : memref<2x6xi32, strided<[6, 1], offset: 12>> to $T
  return %0 : $T
}

// each GROUPS, SHAPE, T: [[0, 1]], [2, 2], memref<2x2xi32, strided<[4, 2], offset: 1>> |
//   [[0, 1, 2]], [1, 4, 1], memref<1x4x1xi32, strided<[8, 2, 2], offset: 1>>
func.func @expand_a_view(%row: memref<8xi32>) -> $T {
  %odd = memref.subview %row[1] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2], offset: 1>>
  %0 = memref.expand_shape %odd $GROUPS output_shape $SHAPE
      : memref<4xi32, strided<[2], offset: 1>> into $T
  return %0 : $T
}

// each FROM, TO: 0, 3 | 3, 0 | 1, 1
func.func @copy_within_a_buffer(%row: memref<6xi32>) {
  %from = memref.subview %row[$FROM] [3] [1]
      : memref<6xi32> to memref<3xi32, strided<[1], offset: $FROM>>
  %to = memref.subview %row[$TO] [3] [1] : memref<6xi32> to memref<3xi32, strided<[1], offset: $TO>>
  memref.copy %from, %to
      : memref<3xi32, strided<[1], offset: $FROM>> to memref<3xi32, strided<[1], offset: $TO>>
  return
}

// each KIND, T: addi, i8 | andi, i8 | ori, i8 | xori, i8 | maxs, i8 | maxu, i8 | mins, i8 |
//   minu, i8 | assign, i8 | addf, f32 | maximumf, f32 | minimumf, f32 | maxnumf, f32 |
//   minnumf, f32
// with %x: -3 | 5
func.func @atomic_rmw(%row: memref<3x$T>, %x: $T) -> $T {
  %one = arith.constant 1 : index
  %0 = memref.atomic_rmw $KIND %x, %row[%one] : ($T, memref<3x$T>) -> $T
  return %0 : $T
}

// skips: 4 undefined
func.func @generic_atomic_rmw(%row: memref<3xi32>, %i: index) -> i32 {
  %0 = memref.generic_atomic_rmw %row[%i] : memref<3xi32> {
  ^bb0(%old: i32):
    %square = arith.muli %old, %old : i32
    memref.atomic_yield %square : i32
  }
  return %0 : i32
}

// skips: 4 undefined
func.func @view_of_bytes(%bytes: memref<8xi8>, %start: index) -> i8 {
  %grid = memref.view %bytes[%start][] : memref<8xi8> to memref<2x3xi8>
  %0 = affine.load %grid[1, 1] : memref<2x3xi8>
  affine.store %0, %grid[0, 2] : memref<2x3xi8>
  return %0 : i8
}

// with %x, %y: 1 | -7
func.func @views_of_other_types(%x: f32, %y: i16) -> (f32, i16) {
  %zero = arith.constant 0 : index
  %eight = arith.constant 8 : index
  %bytes = memref.alloc() : memref<12xi8>
  %floats = memref.view %bytes[%zero][] : memref<12xi8> to memref<2xf32>
  %shorts = memref.view %bytes[%eight][] : memref<12xi8> to memref<2xi16>
  affine.store %x, %floats[1] : memref<2xf32>
  affine.store %y, %shorts[0] : memref<2xi16>
  %0 = affine.load %floats[1] : memref<2xf32>
  %1 = affine.load %shorts[0] : memref<2xi16>
  memref.dealloc %bytes : memref<12xi8>
  return %0, %1 : f32, i16
}

// with %x: 5
// skips: 1 undefined
func.func @use_after_a_free(%x: i32, %frees: i1) -> i32 {
  %cell = memref.alloc() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  scf.if %frees {
    memref.dealloc %cell : memref<i32>
  }
  %0 = memref.load %cell[] : memref<i32>
  return %0 : i32
}

// skips: 2 undefined
func.func @frees(%first: i1, %through_a_part: i1) -> i1 {
  %row = memref.alloc() : memref<4xi32>
  %cast = memref.cast %row : memref<4xi32> to memref<?xi32>
  %part = memref.subview %row[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  scf.if %first {
    memref.dealloc %cast : memref<?xi32>
  }
  scf.if %through_a_part {
    memref.dealloc %part : memref<2xi32, strided<[1]>>
  }
  return %first : i1
}
