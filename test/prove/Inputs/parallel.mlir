// Races and reductions in parallel loops.

func.func @double(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %unused = affine.load %a[0] : memref<?xi32>
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"double: by sequentialize"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"double: an unused load races"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %unused = affine.load %a[0] : memref<?xi32>
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @smear(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %a[%i + 1] : memref<?xi32>
  }
  return
}

func.func @"smear: iterations depend on each other"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %a[%i + 1] : memref<?xi32>
  }
  return
}

func.func @once(%x: i32, %cell: memref<i32>) {
  affine.store %x, %cell[] : memref<i32>
  return
}

func.func @"once: by sequentialize, since one iteration has no race"(%x: i32, %cell: memref<i32>) {
  affine.parallel (%i) = (3) to (4) {
    affine.store %x, %cell[] : memref<i32>
  }
  return
}

func.func @scatter(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    %position = arith.index_cast %i : index to i32
    memref.store %position, %b[%at] : memref<?xi32>
  }
  return
}

func.func @"scatter: two subscripts may be equal"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %k = affine.load %a[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    %position = arith.index_cast %i : index to i32
    memref.store %position, %b[%at] : memref<?xi32>
  }
  return
}

func.func @trusted(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %first = affine.load %b[0] : memref<?xi32>
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %k = affine.load %a[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    memref.store %k, %b[%at] : memref<?xi32>
  }
  return
}

func.func @"trusted: by sequentialize, since the source has the same accesses"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %k = affine.load %a[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    memref.store %k, %b[%at] : memref<?xi32>
  }
  return
}

func.func @"trusted: it has one more access"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %unused = affine.load %b[0] : memref<?xi32>
    %k = affine.load %a[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    memref.store %k, %b[%at] : memref<?xi32>
  }
  return
}

func.func @sum(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"sum: by sequentialize"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%start) -> i32 {
    %x = memref.load %a[%i] : memref<?xi32>
    scf.reduce(%x : i32) {
      ^bb0(%l: i32, %r: i32):
      %u = arith.addi %l, %r : i32
      scf.reduce.return %u : i32
    }
  }
  return %s : i32
}

func.func @promised(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.addi %t, %x overflow<nsw> : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"promised: another order may overflow, so unknown"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%start) -> i32 {
    %x = memref.load %a[%i] : memref<?xi32>
    scf.reduce(%x : i32) {
      ^bb0(%l: i32, %r: i32):
      %u = arith.addi %l, %r overflow<nsw> : i32
      scf.reduce.return %u : i32
    }
  }
  return %s : i32
}

func.func @rows(%n: index, %grid: memref<3x3xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %s = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %start) -> f32 {
    %r = scf.parallel (%j) = (%c0) to (%c3) step (%c1) init (%t) -> f32 {
      %x = memref.load %grid[%i, %j] : memref<3x3xf32>
      scf.reduce(%x : f32) {
        ^bb0(%p: f32, %q: f32):
        %u = arith.addf %p, %q : f32
        scf.reduce.return %u : f32
      }
    }
    scf.yield %r : f32
  }
  return %s : f32
}

func.func @"rows: summands move from one reduction to the next, so unknown"(%n: index, %grid: memref<3x3xf32>, %start: f32) -> f32 {
  %s = affine.for %j = 0 to 3 iter_args(%t = %start) -> f32 {
    %r = affine.for %i = 0 to 3 iter_args(%p = %t) -> f32 {
      %x = affine.load %grid[%i, %j] : memref<3x3xf32>
      %u = arith.addf %p, %x : f32
      affine.yield %u : f32
    }
    affine.yield %r : f32
  }
  return %s : f32
}

func.func @chosen(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>, %b: memref<?xi32>) {
  %s = arith.select %p, %a, %b : memref<?xi32>
  affine.parallel (%i) = (0) to (symbol(%n)) {
    affine.store %x, %s[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %position = arith.index_cast %i : index to i32
    affine.store %position, %s[0] : memref<?xi32>
  }
  return
}

func.func @"chosen: the other loop is parallel"(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>, %b: memref<?xi32>) {
  %s = arith.select %p, %a, %b : memref<?xi32>
  affine.for %i = 0 to %n {
    affine.store %x, %s[%i] : memref<?xi32>
  }
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %position = arith.index_cast %i : index to i32
    affine.store %position, %s[0] : memref<?xi32>
  }
  return
}

func.func @floats(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %f[%i] : memref<?xf32>
    %u = arith.addf %t, %x : f32
    affine.yield %u : f32
  }
  return %s : f32
}

func.func @"floats: the order becomes free, so unknown"(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%start) -> f32 {
    %x = memref.load %f[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
      ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  return %s : f32
}

func.func @rounds(%n: index, %x: i32, %a: memref<?xi32>) {
  %one = arith.constant 1 : i32
  %r = scf.while (%k = %x) : (i32) -> i32 {
    %go = arith.cmpi ugt, %k, %one : i32
    scf.condition(%go) %k : i32
  } do {
  ^bb0(%v: i32):
    affine.for %i = 0 to %n {
      %y = affine.load %a[%i] : memref<?xi32>
      affine.store %y, %a[%i + 1] : memref<?xi32>
    }
    %h = arith.shrui %v, %one : i32
    scf.yield %h : i32
  }
  return
}

func.func @"rounds: iterations race inside a while"(%n: index, %x: i32, %a: memref<?xi32>) {
  %one = arith.constant 1 : i32
  %r = scf.while (%k = %x) : (i32) -> i32 {
    %go = arith.cmpi ugt, %k, %one : i32
    scf.condition(%go) %k : i32
  } do {
  ^bb0(%v: i32):
    affine.parallel (%i) = (0) to (symbol(%n)) {
      %y = affine.load %a[%i] : memref<?xi32>
      affine.store %y, %a[%i + 1] : memref<?xi32>
    }
    %h = arith.shrui %v, %one : i32
    scf.yield %h : i32
  }
  return
}

func.func @difference(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.subi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"difference: the op does not commute, so unknown"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%start) -> i32 {
    %x = memref.load %a[%i] : memref<?xi32>
    scf.reduce(%x : i32) {
    ^bb0(%l: i32, %r: i32):
      %u = arith.subi %l, %r : i32
      scf.reduce.return %u : i32
    }
  }
  return %s : i32
}

func.func @halves(%a: memref<?xf32>, %start: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %s = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  %t = scf.parallel (%i) = (%c3) to (%c6) step (%c1) init (%s) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  return %t : f32
}

func.func @"halves: by sequentialize, as both have the two reductions"(%a: memref<?xf32>, %start: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %s = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  %t = scf.parallel (%i) = (%c3) to (%c6) step (%c1) init (%s) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  return %t : f32
}

func.func @"halves: by lockstep, in one of their orders"(%a: memref<?xf32>, %start: f32, %y: f32) -> f32 {
  %t = affine.for %i = 0 to 6 iter_args(%l = %start) -> f32 {
    %x = affine.load %a[%i] : memref<?xf32>
    %u = arith.addf %l, %x : f32
    affine.yield %u : f32
  }
  return %t : f32
}

func.func @"halves: one reduction has more orders than two, so unknown"(%a: memref<?xf32>, %start: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %t = scf.parallel (%i) = (%c0) to (%c6) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  return %t : f32
}

func.func @neighbor(%a: memref<?xf32>, %start: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  %t = arith.addf %s, %y fastmath<reassoc> : f32
  return %t : f32
}

func.func @"neighbor: a summand moves into the reduction, so unknown"(%a: memref<?xf32>, %start: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<?xf32>
  %s = arith.addf %x, %y : f32
  %t = arith.addf %start, %s : f32
  return %t : f32
}

func.func @third(%a: memref<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %unused = scf.parallel (%i) = (%c0) to (%c6) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  %s = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  %t = scf.parallel (%i) = (%c3) to (%c6) step (%c1) init (%s) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  return %t : f32
}

func.func @"third: only an unused reduction has these orders, so unknown"(%a: memref<?xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %t = scf.parallel (%i) = (%c0) to (%c6) step (%c1) init (%start) -> f32 {
    %x = memref.load %a[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %u = arith.addf %l, %r : f32
      scf.reduce.return %u : f32
    }
  }
  return %t : f32
}

// Stores of one value are no race, so the source has none that could excuse the target's.
func.func @one_value(%x: i32, %y: i32, %flag: memref<i32>) {
  affine.parallel (%i) = (0) to (100000) {
    affine.store %x, %flag[] : memref<i32>
  }
  return
}

func.func @"one_value: only the last iteration stores it"(%x: i32, %y: i32, %flag: memref<i32>) {
  %last = arith.constant 99999 : index
  affine.parallel (%i) = (0) to (100000) {
    %is_last = arith.cmpi eq, %i, %last : index
    %value = arith.select %is_last, %x, %y : i32
    affine.store %value, %flag[] : memref<i32>
  }
  return
}

func.func @"one_value: each iteration reads the cell too"(%x: i32, %y: i32, %flag: memref<i32>) {
  affine.parallel (%i) = (0) to (100000) {
    affine.store %x, %flag[] : memref<i32>
    %unused = affine.load %flag[] : memref<i32>
  }
  return
}

// The buffers may overlap, so both sides may race.
func.func @single_row(%a: memref<9x8xi32>, %b: memref<9x8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %c8) step (%c1, %c1) {
    %x = memref.load %a[%i, %j] : memref<9x8xi32>
    memref.store %x, %b[%i, %j] : memref<9x8xi32>
  }
  return
}

func.func @"single_row: by sequentialize, without the loop that runs once"(%a: memref<9x8xi32>, %b: memref<9x8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%j) = (%c0) to (%c8) step (%c1) {
    %x = memref.load %a[%c0, %j] : memref<9x8xi32>
    memref.store %x, %b[%c0, %j] : memref<9x8xi32>
  }
  return
}
