// Re-roll, merge and decide.

func.func @smear(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %a[%i + 1] : memref<?xi32>
  }
  return
}

func.func @"smear: by re-roll"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.if affine_set<()[n] : (n >= 0)>()[%n] {
    affine.for %i = 0 to affine_map<()[n] -> (n floordiv 2 * 2)>()[%n] step 2 {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %a[%i + 1] : memref<?xi32>
      %x1 = affine.load %a[%i + 1] : memref<?xi32>
      affine.store %x1, %a[%i + 1 + 1] : memref<?xi32>
    }
    affine.for %i = affine_map<()[n] -> (n floordiv 2 * 2)>()[%n] to %n {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %a[%i + 1] : memref<?xi32>
    }
  }
  return
}

func.func @"smear: the remainder runs at a negative size"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to affine_map<()[n] -> (n floordiv 2 * 2)>()[%n] step 2 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %a[%i + 1] : memref<?xi32>
    %x1 = affine.load %a[%i + 1] : memref<?xi32>
    affine.store %x1, %a[%i + 1 + 1] : memref<?xi32>
  }
  affine.for %i = affine_map<()[n] -> (n floordiv 2 * 2)>()[%n] to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %a[%i + 1] : memref<?xi32>
  }
  return
}

func.func @"smear: the copies are swapped"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.if affine_set<()[n] : (n >= 0)>()[%n] {
    affine.for %i = 0 to affine_map<()[n] -> (n floordiv 2 * 2)>()[%n] step 2 {
      %x1 = affine.load %a[%i + 1] : memref<?xi32>
      affine.store %x1, %a[%i + 1 + 1] : memref<?xi32>
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %a[%i + 1] : memref<?xi32>
    }
    affine.for %i = affine_map<()[n] -> (n floordiv 2 * 2)>()[%n] to %n {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %a[%i + 1] : memref<?xi32>
    }
  }
  return
}

func.func @"smear: there is no remainder"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n step 2 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %a[%i + 1] : memref<?xi32>
    %x1 = affine.load %a[%i + 1] : memref<?xi32>
    affine.store %x1, %a[%i + 1 + 1] : memref<?xi32>
  }
  return
}

func.func @copy(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"copy: by merge"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 5)>()[%n] {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 5 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"copy: the first part is too long"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to 5 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 5 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"copy: the second part starts late"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 5)>()[%n] {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 6 to affine_map<()[n] -> (n + 1)>()[%n] {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"copy: the counts add up but the parts overlap"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.if affine_set<()[n] : (n - 9 >= 0)>()[%n] {
    affine.for %i = 0 to 5 {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %b[%i] : memref<?xi32>
    }
    affine.for %i = 4 to %n {
      %x = affine.load %b[%i] : memref<?xi32>
      affine.store %x, %a[%i] : memref<?xi32>
    }
  } else {
    affine.for %i = 0 to %n {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %b[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"copy: the first part has another body"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 5)>()[%n] {
    %x = affine.load %a[0] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 5 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"copy: by lockstep, under a guard that holds"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.if affine_set<(i)[n] : (n - 2 * (i floordiv 2) - 1 >= 0)>(%i)[%n] {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %b[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"copy: a guard cuts off the end"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.if affine_set<(i)[n] : (n - i - 2 >= 0)>(%i)[%n] {
      %x = affine.load %a[%i] : memref<?xi32>
      affine.store %x, %b[%i] : memref<?xi32>
    }
  }
  return
}

func.func @stride(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to 12 step 3 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"stride: the second part is not aligned"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to 5 step 3 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 7 to 12 step 3 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @once(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %x = affine.load %a[0] : memref<?xi32>
  affine.store %x, %b[0] : memref<?xi32>
  return
}

func.func @"once: by decide"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to 1 {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"once: its loop may be empty"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 1)>()[%n] {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @sum(%a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to 600 iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.subi %x, %t : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"sum: by re-roll"(%a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to 600 step 2 iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.subi %x, %t : i32
    %y = affine.load %a[%i + 1] : memref<?xi32>
    %v = arith.subi %y, %u : i32
    affine.yield %v : i32
  }
  return %s : i32
}

func.func @"sum: the second copy has its operands swapped"(%a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to 600 step 2 iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.subi %x, %t : i32
    %y = affine.load %a[%i + 1] : memref<?xi32>
    %v = arith.subi %u, %y : i32
    affine.yield %v : i32
  }
  return %s : i32
}

func.func @"last trip"(%lo: i64, %hi: i64, %k: i64, %A: memref<i64>) {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c4 = arith.constant 4 : i64
  scf.for %i = %lo to %hi step %c4 : i64 {
    %x = arith.xori %i, %k : i64
    %y = arith.xori %x, %k : i64
    %v = arith.shrsi %y, %c1 : i64
    %a = memref.load %A[] : memref<i64>
    %s = arith.addi %a, %v : i64
    memref.store %s, %A[] : memref<i64>
    %j = arith.addi %i, %c2 : i64
    %x2 = arith.xori %j, %k : i64
    %y2 = arith.xori %x2, %k : i64
    %w = arith.shrsi %y2, %c1 : i64
    %b = memref.load %A[] : memref<i64>
    %t = arith.addi %b, %w : i64
    memref.store %t, %A[] : memref<i64>
  }
  return
}

func.func @"last trip: a re-rolled counter would pass 2^63, so unknown"(%lo: i64, %hi: i64, %k: i64, %A: memref<i64>) {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c4 = arith.constant 4 : i64
  scf.for %i = %lo to %hi step %c4 : i64 {
    %v = arith.shrsi %i, %c1 : i64
    %a = memref.load %A[] : memref<i64>
    %s = arith.addi %a, %v : i64
    memref.store %s, %A[] : memref<i64>
    %w = arith.addi %v, %c1 : i64
    %b = memref.load %A[] : memref<i64>
    %t = arith.addi %b, %w : i64
    memref.store %t, %A[] : memref<i64>
  }
  return
}

func.func @fill(%n: index, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to 1000 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"fill: the second part has another step"(%n: index, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to 500 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.for %i = 500 to 1000 step 2 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"fill: there is a gap between the parts"(%n: index, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to 400 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.for %i = 500 to 1000 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @thirds(%n: index, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to 900 step 3 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"thirds: the second part starts between two steps"(%n: index, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to 500 step 3 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.for %i = 500 to 900 step 3 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}
