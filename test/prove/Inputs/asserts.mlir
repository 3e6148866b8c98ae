// Asserts may move among themselves and past stores, but not past an event or undefined behavior.

func.func private @check(i32)

func.func @both(%p: i1, %q: i1, %x: i32) {
  cf.assert %p, "p"
  cf.assert %q, "q"
  return
}

func.func @"both: by congruence"(%p: i1, %q: i1, %x: i32) {
  cf.assert %q, "q"
  cf.assert %p, "p"
  return
}

func.func @"both: one is lost"(%p: i1, %q: i1, %x: i32) {
  cf.assert %p, "p"
  return
}

func.func @before_call(%p: i1, %q: i1, %x: i32) {
  cf.assert %p, "p"
  func.call @check(%x) : (i32) -> ()
  return
}

func.func @"before_call: after it"(%p: i1, %q: i1, %x: i32) {
  func.call @check(%x) : (i32) -> ()
  cf.assert %p, "p"
  return
}

func.func @divides(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  %safe = arith.cmpi ne, %x, %zero : i32
  cf.assert %safe, "zero"
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.divui %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"divides: before the assert"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  %safe = arith.cmpi ne, %x, %zero : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.divui %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  cf.assert %safe, "zero"
  return
}

func.func @each(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %safe = arith.cmpi ne, %v, %zero : i32
    cf.assert %safe, "zero"
    affine.store %v, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"each: by dataflow, backward"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xi32>
    %safe = arith.cmpi ne, %v, %zero : i32
    cf.assert %safe, "zero"
    affine.store %v, %b[7 - %i] : memref<8xi32>
  }
  return
}

func.func @"each: another condition"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xi32>
    %safe = arith.cmpi sgt, %v, %zero : i32
    cf.assert %safe, "zero"
    affine.store %v, %b[7 - %i] : memref<8xi32>
  }
  return
}

func.func @"each: no assert"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    affine.store %v, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"each: one cell goes unchecked"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 7 {
    %v = affine.load %a[7 - %i] : memref<8xi32>
    %safe = arith.cmpi ne, %v, %zero : i32
    cf.assert %safe, "zero"
    affine.store %v, %b[7 - %i] : memref<8xi32>
  }
  %first = affine.load %a[0] : memref<8xi32>
  affine.store %first, %b[0] : memref<8xi32>
  return
}
