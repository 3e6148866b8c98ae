// The dialects scf, cf, func and ub.

// RUN: %conform %s %t

// Folds a value into a hash, so that a result tells which values came, and in what order.
func.func private @mix(%hash: i32, %value: i32) -> i32 {
  %prime = arith.constant 31 : i32
  %scaled = arith.muli %hash, %prime : i32
  %0 = arith.addi %scaled, %value : i32
  return %0 : i32
}

// with %from, %to: 0 | 1 | 5 | -4
// with %step: 1 | 3 | 0 | -1
// skips: 32 undefined
func.func @for(%from: index, %to: index, %step: index) -> i32 {
  %start = arith.constant 1 : i32
  %0 = scf.for %i = %from to %to step %step iter_args(%hash = %start) -> i32 {
    %value = arith.index_cast %i : index to i32
    %next = func.call @mix(%hash, %value) : (i32, i32) -> i32
    scf.yield %next : i32
  }
  return %0 : i32
}

// each LOOP: for | for unsigned
// with %from, %to: 0 | 100 | -116 | -60
func.func @narrow_for(%from: i8, %to: i8) -> i32 {
  %start = arith.constant 1 : i32
  %step = arith.constant 15 : i8
  %0 = scf.$LOOP %i = %from to %to step %step iter_args(%hash = %start) -> i32 : i8 {
    %value = arith.extsi %i : i8 to i32
    %next = func.call @mix(%hash, %value) : (i32, i32) -> i32
    scf.yield %next : i32
  }
  return %0 : i32
}

// The last step passes the greatest `i8`.
func.func @last_step_wraps() -> i8 {
  %from = arith.constant 100 : i8
  %to = arith.constant 125 : i8
  %step = arith.constant 21 : i8
  %0 = scf.for %i = %from to %to step %step iter_args(%last = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %0 : i8
}

// each T: i8 | vector<2xf32> | tensor<?xi8> | memref<2xi8>
func.func @carried_values_swap(%a: $T, %b: $T, %n: index) -> $T {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %0:2 = scf.for %i = %zero to %n step %one iter_args(%x = %a, %y = %b) -> ($T, $T) {
    scf.yield %y, %x : $T, $T
  }
  return %0#0 : $T
}

// each T: i8 | tensor<?xi8> | memref<2xi8>
func.func @if(%c: i1, %a: $T, %b: $T) -> $T {
  %0 = scf.if %c -> $T {
    scf.yield %a : $T
  } else {
    scf.yield %b : $T
  }
  return %0 : $T
}

// each FIRST, SECOND: 3, 1 | -1, 0
// with %key: 0 | 1 | 2 | 3 | -1
func.func @index_switch(%key: index) -> index {
  %0 = scf.index_switch %key -> index
  case $FIRST {
    %c = arith.constant 30 : index
    scf.yield %c : index
  }
  case $SECOND {
    %c = arith.constant 10 : index
    scf.yield %c : index
  }
  default {
    scf.yield %key : index
  }
  return %0 : index
}

// with %key: 4294967297
func.func @wide_index_switch(%key: index) -> index {
  %0 = scf.index_switch %key -> index
  case 1 {
    %c = arith.constant 10 : index
    scf.yield %c : index
  }
  default {
    scf.yield %key : index
  }
  return %0 : index
}

// each FIRST, SECOND: 3, -7 | -128, 1
func.func @switch(%key: i8) -> i8 {
  %0 = scf.execute_region -> i8 {
    %square = arith.muli %key, %key : i8
    cf.switch %key : i8, [default: ^end(%key : i8), $FIRST: ^end(%square : i8), $SECOND: ^sum]
  ^sum:
    %sum = arith.addi %square, %key : i8
    cf.br ^end(%sum : i8)
  ^end(%result: i8):
    scf.yield %result : i8
  }
  return %0 : i8
}

// with %key: 1 | -1 | 18446744073709551617
func.func @wide_key(%key: i128) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  cf.switch %key : i128, [default: ^end(%false : i1), 1: ^end(%true : i1)]
^end(%found: i1):
  return %found : i1
}

// with %key: -1
func.func @wide_case(%key: i128) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  cf.switch %key : i128, [default: ^end(%false : i1), -1: ^end(%true : i1)]
^end(%found: i1):
  return %found : i1
}

// with %x, %y: 1071 | 462 | 1 | 0
// skips: 4 undefined
func.func @euclid(%x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %rest = arith.remui %a, %b : i32
    %more = arith.cmpi ne, %rest, %zero : i32
    scf.condition(%more) %rest, %b : i32, i32
  } do {
  ^bb0(%rest: i32, %b: i32):
    scf.yield %b, %rest : i32, i32
  }
  return %0#1 : i32
}

// The arm that leaves the loop runs once.
// with %limit: 0 | 50
func.func @test_in_a_branch(%limit: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %0:2 = scf.while (%x = %c1) : (i32) -> (i32, i32) {
    %square = arith.muli %x, %x : i32
    %done = arith.cmpi sgt, %square, %limit : i32
    %next, %flag = scf.if %done -> (i32, i32) {
      %rest = arith.subi %square, %limit : i32
      scf.yield %rest, %c2 : i32, i32
    } else {
      %sum = arith.addi %square, %c1 : i32
      scf.yield %sum, %c1 : i32, i32
    }
    %more = arith.trunci %flag : i32 to i1
    %twice = arith.muli %next, %c2 : i32
    scf.condition(%more) %twice, %x : i32, i32
  } do {
  ^bb0(%twice: i32, %x: i32):
    %next = arith.subi %twice, %x : i32
    scf.yield %next : i32
  }
  return %0#0, %0#1 : i32, i32
}

// The cycle has two entries and two exits.
// with %start: 1 | 33 | 99
func.func @irreducible(%start: i32, %left: i1) -> i32 {
  %c3 = arith.constant 3 : i32
  %limit = arith.constant 100 : i32
  cf.cond_br %left, ^add(%start : i32), ^scale(%start : i32)
^add(%a: i32):
  %sum = arith.addi %a, %c3 : i32
  %small = arith.cmpi slt, %sum, %limit : i32
  cf.cond_br %small, ^scale(%sum : i32), ^added
^scale(%b: i32):
  %product = arith.muli %b, %c3 : i32
  %large = arith.cmpi sge, %product, %limit : i32
  cf.cond_br %large, ^scaled, ^add(%product : i32)
^added:
  return %a : i32
^scaled:
  return %product : i32
}

// with %n: -1 | 0 | 4
func.func @loop_of_blocks(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one, %one : i32, i32)
^head(%i: i32, %hash: i32):
  %more = arith.cmpi sle, %i, %n : i32
  cf.cond_br %more weights([3, 1]), ^body, ^end
^body:
  %mixed = func.call @mix(%hash, %i) : (i32, i32) -> i32
  %next = arith.addi %i, %one : i32
  cf.br ^head(%next, %mixed : i32, i32)
^end:
  return %hash : i32
}

// with %step: 1 | 2
func.func @parallel(%grid: memref<3x4xi8>, %from: index, %step: index) -> (i8, i8) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %start = arith.constant 5 : i8
  %0:2 = scf.parallel (%i, %j) = (%from, %c1) to (%c3, %c4) step (%c1, %step) init (%start, %start)
      -> (i8, i8) {
    %cell = memref.load %grid[%i, %j] : memref<3x4xi8>
    memref.store %start, %grid[%i, %j] : memref<3x4xi8>
    scf.reduce(%cell, %cell : i8, i8) {
    ^bb0(%a: i8, %b: i8):
      %sum = arith.addi %a, %b : i8
      scf.reduce.return %sum : i8
    }, {
    ^bb0(%a: i8, %b: i8):
      %most = arith.maxui %b, %a : i8
      scf.reduce.return %most : i8
    }
  }
  return %0#0, %0#1 : i8, i8
}

// each BOUNDS: in (%n, 2) | = (1, %n) to (3, 3) step (1, 2) | = (0, 0) to (3, 3) step (%n, 1)
// skips: 4 undefined
func.func @forall(%grid: memref<3x3xi8>, %n: index) {
  %mark = arith.constant 99 : i8
  scf.forall (%i, %j) $BOUNDS {
    memref.store %mark, %grid[%i, %j] : memref<3x3xi8>
  }
  return
}

// each SLICE, T: [0, %j] [2, 1] [1, 1], tensor<2xi32> | [%j, 0] [1, 2] [1, 2], tensor<1x2xi32>
func.func @shared_outputs(%m: tensor<3x3xi32>, %n: index) -> tensor<3x3xi32> {
  %0 = scf.forall (%j) in (%n) shared_outs(%out = %m) -> tensor<3x3xi32> {
    %mirrored = affine.apply affine_map<(j) -> (2 - j)>(%j)
    %pair = tensor.extract_slice %m[%mirrored, 1] [1, 2] [1, 1] : tensor<3x3xi32> to $T
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %pair into %out$SLICE : $T into tensor<3x3xi32>
    }
  }
  return %0 : tensor<3x3xi32>
}

func.func private @factorial(%n: index) -> index {
  %one = arith.constant 1 : index
  %more = arith.cmpi sgt, %n, %one : index
  %0 = scf.if %more -> index {
    %less = arith.subi %n, %one : index
    %rest = func.call @factorial(%less) : (index) -> index
    %product = arith.muli %n, %rest : index
    scf.yield %product : index
  } else {
    scf.yield %one : index
  }
  return %0 : index
}

func.func @calls(%n: index) -> index {
  %0 = func.call @factorial(%n) {no_inline} : (index) -> index
  %callee = func.constant @factorial : (index) -> index
  %1 = func.call_indirect %callee(%0) : (index) -> index
  return %1 : index
}

// each MESSAGE: holds | holds too
func.func @assert(%a: i8) -> i8 {
  %true = arith.constant true
  cf.assert %true, "$MESSAGE"
  return %a : i8
}

// skips: 1 undefined
func.func @unreachable(%c: i1) -> i1 {
  cf.cond_br %c, ^end, ^never
^never:
  ub.unreachable
^end:
  return %c : i1
}

func.func @poison_lanes_replaced(%a: i8) -> vector<2xi8> {
  %0 = ub.poison : vector<2xi8>
  %1 = vector.insert %a, %0[0] : i8 into vector<2xi8>
  %2 = vector.shuffle %1, %0 [0, 0] : vector<2xi8>, vector<2xi8>
  return %2 : vector<2xi8>
}
