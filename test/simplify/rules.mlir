// RUN: hec simplify %s > %t
// RUN: FileCheck %s < %t
// RUN: hec check %s %t

// CHECK-LABEL: @absorb
// CHECK-NEXT: return %arg0
func.func @absorb(%x: i1, %y: i1) -> i1 {
  %true = arith.constant true
  %both = arith.andi %x, %y : i1
  %either = arith.ori %x, %both : i1
  %not = arith.xori %x, %true : i1
  %not_not = arith.xori %not, %true : i1
  %r = arith.andi %either, %not_not : i1
  return %r : i1
}

// The two tests that conflict are far apart.
// CHECK-LABEL: @conflict
// CHECK-NEXT: %[[NO:.*]] = arith.constant false
// CHECK-NEXT: return %[[NO]]
func.func @conflict(%x: index, %a: i1, %b: i1, %c: i1, %d: i1, %e: i1, %f: i1, %g: i1, %h: i1) -> i1 {
  %c3 = index.constant 3
  %c9 = index.constant 9
  %0 = index.cmp sle(%x, %c3)
  %1 = arith.andi %0, %a : i1
  %2 = arith.andi %b, %1 : i1
  %3 = arith.andi %2, %c : i1
  %4 = arith.andi %3, %d : i1
  %5 = arith.andi %4, %e : i1
  %6 = arith.andi %f, %5 : i1
  %7 = arith.andi %6, %g : i1
  %8 = arith.andi %7, %h : i1
  %9 = arith.cmpi eq, %c9, %x : index
  %r = arith.andi %8, %9 : i1
  return %r : i1
}

// CHECK-LABEL: @touching
// CHECK-NEXT: %[[FIVE:.*]] = arith.constant 5 : i32
// CHECK-NEXT: arith.cmpi eq, {{%arg0, }}%[[FIVE]]
// CHECK-NEXT: return
func.func @touching(%x: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %0 = arith.cmpi sge, %x, %c5 : i32
  %1 = arith.cmpi sle, %x, %c5 : i32
  %r = arith.andi %0, %1 : i1
  return %r : i1
}

// 10.0.0.0/24, 10.0.1.0/24 and 10.0.1.128/25 are 10.0.0.0/23.
// CHECK-LABEL: @blocks
// CHECK-DAG: arith.constant -512
// CHECK-DAG: arith.constant 167772160
// CHECK: arith.cmpi eq
// CHECK-NEXT: return
func.func @blocks(%x: i32) -> i1 {
  %m24 = arith.constant 0xFFFFFF00 : i32
  %m25 = arith.constant 0xFFFFFF80 : i32
  %p = arith.constant 0x0A000000 : i32
  %q = arith.constant 0x0A000100 : i32
  %s = arith.constant 0x0A000180 : i32
  %n24 = arith.andi %x, %m24 : i32
  %n25 = arith.andi %x, %m25 : i32
  %0 = arith.cmpi eq, %n24, %p : i32
  %1 = arith.cmpi eq, %n25, %s : i32
  %2 = arith.cmpi eq, %n24, %q : i32
  %3 = arith.ori %0, %1 : i1
  %r = arith.ori %3, %2 : i1
  return %r : i1
}

// CHECK-LABEL: @loop
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 8
// CHECK-NEXT: %[[X:.*]] = affine.load
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[X]], %arg1 overflow<nsw>
// CHECK-NEXT: affine.store %[[SUM]], %arg0[%[[I]]]
func.func @loop(%a: memref<8xi128>, %k: i128) {
  %one = arith.constant 1 : i128
  %k1 = arith.muli %k, %one : i128
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi128>
    %hidden = arith.xori %x, %k : i128
    %shown = arith.xori %k1, %hidden : i128
    %sum = arith.addi %shown, %k1 overflow<nsw> : i128
    affine.store %sum, %a[%i] : memref<8xi128>
  }
  return
}

// CHECK-LABEL: @floats
// CHECK: %[[SUM:.*]] = arith.addf %arg0
// CHECK-NEXT: %[[PRODUCT:.*]] = arith.mulf %arg0
// CHECK-NEXT: %[[TEST:.*]] = arith.cmpf {{uge, %arg0, %arg1|ule, %arg1, %arg0}}
// CHECK-NEXT: return %[[SUM]], %[[PRODUCT]], %arg0, %[[TEST]]
func.func @floats(%x: f32, %y: f32) -> (f32, f32, f32, i1) {
  %true = arith.constant true
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.mulf %x, %zero : f32
  %2 = arith.addf %x, %minus_zero : f32
  %less = arith.cmpf olt, %x, %y : f32
  %3 = arith.xori %less, %true : i1
  return %0, %1, %2, %3 : f32, f32, f32, i1
}

// The sums have one value, but the first may be poison where the second is not.
// CHECK-LABEL: @flags
// CHECK-NEXT: %[[STRICT:.*]] = arith.addi %arg0, %arg1 overflow<nsw>
// CHECK-NEXT: %[[PLAIN:.*]] = arith.addi %arg0, %arg1 : i8
// CHECK-NEXT: return %[[STRICT]], %[[PLAIN]]
func.func @flags(%x: i8, %y: i8) -> (i8, i8) {
  %0 = arith.addi %x, %y overflow<nsw> : i8
  %1 = arith.addi %x, %y : i8
  return %0, %1 : i8, i8
}

// A value of one branch is not used in the other.
// CHECK-LABEL: @branches
// CHECK: arith.divsi
// CHECK: else
// CHECK-NEXT: arith.divsi
func.func @branches(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %q = arith.divsi %x, %y : i32
    scf.yield %q : i32
  } else {
    %q = arith.divsi %x, %y : i32
    scf.yield %q : i32
  }
  return %r : i32
}

// CHECK-LABEL: @casts
// CHECK-NEXT: arith.index_castui %arg0 : i8 to index
// CHECK-NEXT: return
func.func @casts(%x: i8) -> index {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.index_cast %0 : i32 to index
  return %1 : index
}
