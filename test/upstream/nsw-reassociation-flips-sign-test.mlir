// (x+100)+60 becomes x+(-96) with nsw kept, which adds poison; range analysis then folds the
// comparison.

// RUN: %refute --canonicalize --int-range-optimizations %s
// RUN: mlir-opt --canonicalize --int-range-optimizations %s | %execute | FileCheck %s
// The right value is 1.
// CHECK: {{^0$}}

func.func @nsw_reassociation_flips_sign_test(%x: i8) -> i32 {
  %c0 = arith.constant 0 : i8
  %c100 = arith.constant 100 : i8
  %c60 = arith.constant 60 : i8
  %a = arith.addi %x, %c100 overflow<nsw> : i8
  %b = arith.addi %a, %c60 overflow<nsw> : i8
  %c = arith.cmpi sgt, %b, %c60 : i8
  %r = arith.extui %c : i1 to i32
  return %r : i32
}

func.func @main() {
  %x = arith.constant -33 : i8
  %r = call @nsw_reassociation_flips_sign_test(%x) : (i8) -> i32
  vector.print %r : i32
  return
}
