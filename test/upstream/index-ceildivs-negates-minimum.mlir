// The lowering of index.ceildivs negates the dividend, which overflows for the minimum.

// RUN: %exit 1 hec opt --convert-index-to-llvm %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @third(%x: index) -> i64 {
  %three = index.constant 3
  %0 = index.ceildivs %x, %three
  %1 = index.casts %0 : index to i64
  return %1 : i64
}
