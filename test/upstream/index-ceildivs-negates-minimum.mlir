// The lowering of index.ceildivs negates the dividend, which overflows for the minimum.

// RUN: %replay --convert-index-to-llvm %s | FileCheck %s
// The right value is negative.
// CHECK: target: result #0 = 3074457345618258602

func.func @third(%x: index) -> i64 {
  %three = index.constant 3
  %0 = index.ceildivs %x, %three
  %1 = index.casts %0 : index to i64
  return %1 : i64
}
