// RUN: %python %S/Inputs/agree.py %s %runner_utils

func.func @affine_division() -> vector<8xi32> {
  %x = arith.constant -7 : index
  %c3 = arith.constant 3 : index
  %0 = affine.apply affine_map<(x) -> (x floordiv 2)>(%x)
  %1 = affine.apply affine_map<(x)[s] -> (x ceildiv s)>(%x)[%c3]
  %2 = affine.apply affine_map<(x) -> (x mod 5)>(%x)
  %3 = affine.min affine_map<(x)[s] -> (x * s, 4)>(%x)[%c3]
  %4 = affine.max affine_map<(x)[s] -> (x * s, -s)>(%x)[%c3]
  %5:3 = affine.delinearize_index %x into (2, %c3) : index, index, index
  %all = vector.from_elements %0, %1, %2, %3, %4, %5#0, %5#1, %5#2 : vector<8xindex>
  %narrow = arith.index_cast %all : vector<8xindex> to vector<8xi32>
  return %narrow : vector<8xi32>
}

func.func private @reductions(%n: index) -> vector<8xi32> {
  %r:8 = affine.parallel (%i) = (-2) to (symbol(%n)) step (3)
      reduce ("addi", "muli", "andi", "ori", "addf", "mulf", "maximumf", "minimumf")
      -> (i32, i32, i32, i32, f32, f32, f32, f32) {
    %v = arith.index_cast %i : index to i32
    %f = arith.sitofp %v : i32 to f32
    affine.yield %v, %v, %v, %v, %f, %f, %f, %f : i32, i32, i32, i32, f32, f32, f32, f32
  }
  %4 = arith.bitcast %r#4 : f32 to i32
  %5 = arith.bitcast %r#5 : f32 to i32
  %6 = arith.bitcast %r#6 : f32 to i32
  %7 = arith.bitcast %r#7 : f32 to i32
  %all = vector.from_elements %r#0, %r#1, %r#2, %r#3, %4, %5, %6, %7 : vector<8xi32>
  return %all : vector<8xi32>
}

func.func @empty_reductions() -> vector<8xi32> {
  %n = arith.constant -5 : index
  %0 = call @reductions(%n) : (index) -> vector<8xi32>
  return %0 : vector<8xi32>
}

// The order of a float sum or product is free, so those two are left out.
func.func @full_reductions() -> vector<6xi32> {
  %n = arith.constant 5 : index
  %0 = call @reductions(%n) : (index) -> vector<8xi32>
  %1 = vector.shuffle %0, %0 [0, 1, 2, 3, 6, 7] : vector<8xi32>, vector<8xi32>
  return %1 : vector<6xi32>
}

func.func @narrow_loops() -> vector<2xi32> {
  %zero = arith.constant 0 : i32
  %from = arith.constant 100 : i8
  %to = arith.constant 140 : i8
  %step = arith.constant 15 : i8
  %signed = scf.for %i = %to to %from step %step iter_args(%sum = %zero) -> i32 : i8 {
    %wide = arith.extsi %i : i8 to i32
    %next = arith.addi %sum, %wide : i32
    scf.yield %next : i32
  }
  %unsigned = scf.for unsigned %i = %from to %to step %step iter_args(%sum = %zero) -> i32 : i8 {
    %wide = arith.extsi %i : i8 to i32
    %next = arith.addi %sum, %wide : i32
    scf.yield %next : i32
  }
  %0 = vector.from_elements %signed, %unsigned : vector<2xi32>
  return %0 : vector<2xi32>
}

func.func @switches() -> memref<5xi32> {
  %out = memref.alloc() : memref<5xi32>
  affine.for %i = 0 to 5 {
    %first = scf.index_switch %i -> i32
    case 3 {
      %c = arith.constant 30 : i32
      scf.yield %c : i32
    }
    case 1 {
      %c = arith.constant 10 : i32
      scf.yield %c : i32
    }
    default {
      %c = arith.index_cast %i : index to i32
      scf.yield %c : i32
    }
    %second = scf.execute_region -> i32 {
      %square = arith.muli %first, %first : i32
      cf.switch %first : i32, [default: ^end(%first : i32), 10: ^end(%square : i32), 2: ^twice]
    ^twice:
      %sum = arith.addi %square, %first : i32
      cf.br ^end(%sum : i32)
    ^end(%result: i32):
      scf.yield %result : i32
    }
    affine.store %second, %out[%i] : memref<5xi32>
  }
  return %out : memref<5xi32>
}

func.func @euclid() -> vector<1xi32> {
  %x = arith.constant 1071 : i32
  %y = arith.constant 462 : i32
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %rest = arith.remui %a, %b : i32
    %more = arith.cmpi ne, %rest, %zero : i32
    scf.condition(%more) %rest, %b : i32, i32
  } do {
  ^bb0(%rest: i32, %b: i32):
    scf.yield %b, %rest : i32, i32
  }
  %0 = vector.broadcast %r#1 : i32 to vector<1xi32>
  return %0 : vector<1xi32>
}

// The arm that leaves the loop runs once.
func.func @test_in_a_branch() -> vector<2xi32> {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %limit = arith.constant 50 : i32
  %r:2 = scf.while (%x = %c1) : (i32) -> (i32, i32) {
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
  %0 = vector.from_elements %r#0, %r#1 : vector<2xi32>
  return %0 : vector<2xi32>
}

// The cycle has two entries and two exits.
func.func private @irreducible(%start: i32, %left: i1) -> i32 {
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

func.func @both_entries() -> vector<2xi32> {
  %start = arith.constant 33 : i32
  %true = arith.constant true
  %false = arith.constant false
  %0 = call @irreducible(%start, %true) : (i32, i1) -> i32
  %1 = call @irreducible(%start, %false) : (i32, i1) -> i32
  %2 = vector.from_elements %0, %1 : vector<2xi32>
  return %2 : vector<2xi32>
}

func.func @indirect_call() -> vector<8xi32> {
  %n = arith.constant -5 : index
  %callee = func.constant @reductions : (index) -> vector<8xi32>
  %0 = func.call_indirect %callee(%n) : (index) -> vector<8xi32>
  return %0 : vector<8xi32>
}
