// Flat addresses, and vectors that are taken apart.

func.func @window(%n: index, %i: index, %a: memref<6x10xi32>, %b: memref<?xi32>) {
  affine.for %j = 0 to %n {
    %x = affine.load %a[symbol(%i), %j + 1] : memref<6x10xi32>
    affine.store %x, %b[%j] : memref<?xi32>
  }
  return
}

func.func @"window: by lockstep"(%n: index, %i: index, %a: memref<6x10xi32>, %b: memref<?xi32>) {
  %all = memref.reinterpret_cast %a to offset: [0], sizes: [60], strides: [1] : memref<6x10xi32> to memref<60xi32>
  affine.for %j = 0 to %n {
    %x = affine.load %all[symbol(%i) * 10 + %j + 1] : memref<60xi32>
    affine.store %x, %b[%j] : memref<?xi32>
  }
  return
}

func.func @"window: one cell further"(%n: index, %i: index, %a: memref<6x10xi32>, %b: memref<?xi32>) {
  %all = memref.reinterpret_cast %a to offset: [0], sizes: [60], strides: [1] : memref<6x10xi32> to memref<60xi32>
  affine.for %j = 0 to %n {
    %x = affine.load %all[symbol(%i) * 10 + %j + 2] : memref<60xi32>
    affine.store %x, %b[%j] : memref<?xi32>
  }
  return
}

func.func @"window: one row further"(%n: index, %i: index, %a: memref<6x10xi32>, %b: memref<?xi32>) {
  %all = memref.reinterpret_cast %a to offset: [0], sizes: [60], strides: [1] : memref<6x10xi32> to memref<60xi32>
  affine.for %j = 0 to %n {
    %x = affine.load %all[symbol(%i) * 10 + %j + 11] : memref<60xi32>
    affine.store %x, %b[%j] : memref<?xi32>
  }
  return
}

func.func @rows(%v: vector<2x2xi32>, %i: index) -> i32 {
  %w = arith.addi %v, %v : vector<2x2xi32>
  %x = vector.extract %w[%i, 1] : i32 from vector<2x2xi32>
  return %x : i32
}

func.func @"rows: by unroll"(%v: vector<2x2xi32>, %i: index) -> i32 {
  %w0 = ub.poison : vector<2x2xi32>
  %row0 = vector.extract %v[0] : vector<2xi32> from vector<2x2xi32>
  %sum0 = arith.addi %row0, %row0 : vector<2xi32>
  %w1 = vector.insert %sum0, %w0[0] : vector<2xi32> into vector<2x2xi32>
  %row1 = vector.extract %v[1] : vector<2xi32> from vector<2x2xi32>
  %sum1 = arith.addi %row1, %row1 : vector<2xi32>
  %w2 = vector.insert %sum1, %w1[1] : vector<2xi32> into vector<2x2xi32>
  %x = vector.extract %w2[%i, 1] : i32 from vector<2x2xi32>
  return %x : i32
}

func.func @"rows: one row twice"(%v: vector<2x2xi32>, %i: index) -> i32 {
  %w0 = ub.poison : vector<2x2xi32>
  %row0 = vector.extract %v[0] : vector<2xi32> from vector<2x2xi32>
  %sum0 = arith.addi %row0, %row0 : vector<2xi32>
  %w1 = vector.insert %sum0, %w0[0] : vector<2xi32> into vector<2x2xi32>
  %row1 = vector.extract %v[0] : vector<2xi32> from vector<2x2xi32>
  %sum1 = arith.addi %row1, %row1 : vector<2xi32>
  %w2 = vector.insert %sum1, %w1[1] : vector<2xi32> into vector<2x2xi32>
  %x = vector.extract %w2[%i, 1] : i32 from vector<2x2xi32>
  return %x : i32
}

func.func @root(%x: f32) -> f32 {
  %y = math.rsqrt %x : f32
  return %y : f32
}

func.func @"root: by fastmath"(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %root = math.sqrt %x : f32
  %y = arith.divf %one, %root : f32
  return %y : f32
}

func.func @exact_root(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %root = math.sqrt %x : f32
  %y = arith.divf %one, %root : f32
  return %y : f32
}

func.func @"exact_root: approximated, so unknown"(%x: f32) -> f32 {
  %y = math.rsqrt %x : f32
  return %y : f32
}

func.func @idle(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  memref.store %y, %a[] : memref<i32>
  memref.store %x, %a[] : memref<i32>
  %z = memref.load %b[] : memref<i32>
  return %z : i32
}

func.func @"idle: a store back that comes too late"(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %x = memref.load %a[] : memref<i32>
  %zero = arith.constant 0 : i32
  memref.store %zero, %b[] : memref<i32>
  memref.store %x, %a[] : memref<i32>
  %z = memref.load %b[] : memref<i32>
  return %z : i32
}
