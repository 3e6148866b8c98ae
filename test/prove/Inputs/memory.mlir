// Views, tensors and carried buffers.

func.func @update(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %old = tensor.splat %x : tensor<4xi32>
  %new = tensor.insert %y into %old[%c0] : tensor<4xi32>
  %r = tensor.extract %old[%c0] : tensor<4xi32>
  return %r : i32
}

func.func @"update: by lockstep"(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %t = tensor.from_elements %x, %y, %y, %y : tensor<4xi32>
  %r = tensor.extract %t[%c0] : tensor<4xi32>
  return %r : i32
}

func.func @lanes(%x: i32, %y: i32) -> i32 {
  %v = vector.from_elements %x, %y : vector<2xi32>
  %w = arith.muli %v, %v : vector<2xi32>
  %r = vector.reduction <add>, %w : vector<2xi32> into i32
  return %r : i32
}

func.func @"lanes: by unroll"(%x: i32, %y: i32) -> i32 {
  %d = arith.subi %x, %y : i32
  %dd = arith.muli %d, %d : i32
  %p = arith.muli %x, %y : i32
  %q = arith.addi %p, %p : i32
  %r = arith.addi %dd, %q : i32
  return %r : i32
}

func.func @"update: the old tensor is overwritten"(%x: i32, %y: i32) -> i32 {
  return %y : i32
}

func.func @repeat(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %old = tensor.splat %x : tensor<4xi32>
  affine.for %i = 0 to %n {
    %r = tensor.extract %old[%c0] : tensor<4xi32>
    affine.store %r, %a[%i] : memref<?xi32>
    %new = tensor.insert %y into %old[%c0] : tensor<4xi32>
  }
  return
}

func.func @"repeat: by lockstep"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"repeat: the next iteration sees the update"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %last = affine.for %i = 0 to %n iter_args(%t = %x) -> i32 {
    affine.store %t, %a[%i] : memref<?xi32>
    affine.yield %y : i32
  }
  return
}

func.func @view(%n: index, %x: i32, %a: memref<?xi32>) -> i32 {
  %v = memref.subview %a[1] [%n] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: 1>>
  affine.store %x, %v[0] : memref<?xi32, strided<[1], offset: 1>>
  %r = affine.load %a[1] : memref<?xi32>
  return %r : i32
}

func.func @"view: by lockstep"(%n: index, %x: i32, %a: memref<?xi32>) -> i32 {
  affine.store %x, %a[1] : memref<?xi32>
  return %x : i32
}

func.func @"view: the load passes the store"(%n: index, %x: i32, %a: memref<?xi32>) -> i32 {
  %r = affine.load %a[1] : memref<?xi32>
  %v = memref.subview %a[1] [%n] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: 1>>
  affine.store %x, %v[0] : memref<?xi32, strided<[1], offset: 1>>
  return %r : i32
}

func.func @alternate(%n: index, %x: i32, %a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (memref<?xi32>, memref<?xi32>) {
    memref.store %x, %p[%i] : memref<?xi32>
    scf.yield %q, %p : memref<?xi32>, memref<?xi32>
  }
  return
}

func.func @"alternate: the buffers do not change places"(%n: index, %x: i32, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @gather(%a: memref<2x2xi32>, %other: vector<1xi32>) -> vector<1xi32> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<1xi1>
  %steps = arith.constant dense<3> : vector<1xindex>
  %v = vector.gather %a[%c0, %c0] [%steps], %all, %other
      : memref<2x2xi32>, vector<1xindex>, vector<1xi1>, vector<1xi32> into vector<1xi32>
  return %v : vector<1xi32>
}

func.func @"gather: by lockstep, as an offset runs on into the next row"(%a: memref<2x2xi32>, %other: vector<1xi32>) -> vector<1xi32> {
  %v = affine.vector_load %a[1, 1] : memref<2x2xi32>, vector<1xi32>
  return %v : vector<1xi32>
}

func.func @ramp(%a: memref<8xindex>, %x: index) {
  affine.for %i = 0 to 8 {
    affine.store %i, %a[%i] : memref<8xindex>
  }
  return
}

func.func @"ramp: by congruence, read from a formula"(%a: memref<8xindex>, %x: index) {
  %t = memref.alloca() : memref<8xindex>
  affine.for %i = 0 to 8 {
    affine.store %i, %t[%i] : memref<8xindex>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xindex>
    affine.store %v, %a[%i] : memref<8xindex>
  }
  return
}

func.func @"ramp: the formula misses a cell"(%a: memref<8xindex>, %x: index) {
  %t = memref.alloca() : memref<8xindex>
  affine.for %i = 0 to 7 {
    affine.store %i, %t[%i] : memref<8xindex>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xindex>
    affine.store %v, %a[%i] : memref<8xindex>
  }
  return
}

func.func @"ramp: a later iteration finds the formula overwritten"(%a: memref<8xindex>, %x: index) {
  %t = memref.alloca() : memref<8xindex>
  affine.for %i = 0 to 8 {
    affine.store %i, %t[%i] : memref<8xindex>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xindex>
    affine.store %v, %a[%i] : memref<8xindex>
    affine.store %x, %t[7] : memref<8xindex>
  }
  return
}

func.func @"ramp: the formula fills a diagonal"(%a: memref<8xindex>, %x: index) {
  %t = memref.alloca() : memref<8x8xindex>
  affine.for %i = 0 to 8 {
    affine.store %i, %t[%i, %i] : memref<8x8xindex>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[0, %i] : memref<8x8xindex>
    affine.store %v, %a[%i] : memref<8xindex>
  }
  return
}
