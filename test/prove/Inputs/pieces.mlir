// Functions in pieces: what congruence and the static rewrites join, and what they must not.

func.func private @check(i32)

func.func @moved(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %b[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"moved: by congruence"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %b[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  return
}

func.func @"moved: by dataflow, on one piece"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %b[7 - %i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %b[7 - %i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  return
}

func.func @"moved: the buffers have changed places"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %b[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  return
}

func.func @chained(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %b[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  return
}

func.func @"chained: a piece goes before its input"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %b[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"chained: a piece is lost"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @twice(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  %u = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %u[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %u[%i] : memref<8xi32>
    %w = arith.xori %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"twice: by congruence, computed once"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.xori %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"twice: computed again from what has changed"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.muli %v, %x : i32
    affine.store %w, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.xori %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @direct(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"direct: by congruence, through a copy"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    affine.store %v, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"direct: the copy is short"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 7 {
    %v = affine.load %a[%i] : memref<8xi32>
    affine.store %v, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"direct: the copy is reversed"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xi32>
    affine.store %v, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"direct: the copy is missing"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %t[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"direct: an unused piece may divide by zero"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  %t = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.divui %v, %x : i32
    affine.store %w, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @guarded(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  func.call @check(%x) : (i32) -> ()
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.divui %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  return
}

func.func @"guarded: the division goes before the call"(%x: i32, %a: memref<8xi32>, %b: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xi32>
    %w = arith.divui %v, %x : i32
    affine.store %w, %b[%i] : memref<8xi32>
  }
  func.call @check(%x) : (i32) -> ()
  return
}

func.func @layers(%a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xf32>
    %c = arith.constant 3.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[%i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xf32>
    %c = arith.constant 5.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[%i] : memref<8xf32>
  }
  return
}

func.func @"layers: by dataflow, remembered for the second"(%a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xf32>
    %c = arith.constant 3.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[7 - %i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xf32>
    %c = arith.constant 5.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[7 - %i] : memref<8xf32>
  }
  return
}

func.func @"layers: the second has another constant"(%a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xf32>
    %c = arith.constant 3.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[7 - %i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xf32>
    %c = arith.constant 7.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[7 - %i] : memref<8xf32>
  }
  return
}

func.func @"layers: the second has the constant of the first"(%a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xf32>
    %c = arith.constant 3.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[7 - %i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[7 - %i] : memref<8xf32>
    %c = arith.constant 3.0 : f32
    %w = arith.mulf %v, %c : f32
    affine.store %w, %a[7 - %i] : memref<8xf32>
  }
  return
}

func.func @sizes(%x: memref<4xi32>, %short: memref<4xi32>) -> i32 {
  %long = memref.alloca() : memref<8xi32>
  %k = arith.constant 7 : i32
  linalg.fill ins(%k : i32) outs(%short : memref<4xi32>)
  linalg.fill ins(%k : i32) outs(%long : memref<8xi32>)
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<4xi32>
    affine.store %v, %short[3 - %i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<4xi32>
    affine.store %v, %long[3 - %i] : memref<8xi32>
  }
  %last = affine.load %long[7] : memref<8xi32>
  return %last : i32
}

func.func @"sizes: the same nest hides the fill only in the short buffer"(%x: memref<4xi32>, %short: memref<4xi32>) -> i32 {
  %long = memref.alloca() : memref<8xi32>
  %k = arith.constant 0 : i32
  linalg.fill ins(%k : i32) outs(%short : memref<4xi32>)
  linalg.fill ins(%k : i32) outs(%long : memref<8xi32>)
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<4xi32>
    affine.store %v, %short[3 - %i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<4xi32>
    affine.store %v, %long[3 - %i] : memref<8xi32>
  }
  %last = affine.load %long[7] : memref<8xi32>
  return %last : i32
}
