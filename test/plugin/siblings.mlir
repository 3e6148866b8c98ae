// A function pass sees the callees and globals of its function, and each pass is compared with the
// output of the one before, also when that one is not validated.

// DEFINE: %{opt} = %exit 1 hec opt %s --hec-unknown=error
// RUN: %{opt} --pass-pipeline='builtin.module(builtin.module(func.func(cse,affine-loop-fusion)))' 2>&1 | FileCheck %s
// RUN: %{opt} --pass-pipeline='builtin.module(builtin.module(affine-loop-fusion))' 2>&1 | FileCheck %s
// RUN: %{opt} --affine-loop-fusion 2>&1 | FileCheck %s
// CHECK: error: {{.*}}, so @inner::rebase is not equivalent after pass 'affine-loop-fusion
// CHECK-NOT: error

// RUN: hec opt %s --hec-passes=symbol-dce --hec-explain --symbol-dce --affine-loop-fusion --symbol-dce 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNCHANGED
// RUN: hec opt %s --hec-passes=affine-expand-index-ops --hec-explain 2>&1 \
// RUN:   --pass-pipeline='builtin.module(builtin.module(func.func(affine-expand-index-ops,affine-loop-fusion,affine-expand-index-ops)))' \
// RUN:   | FileCheck %s --check-prefix=UNCHANGED
// UNCHANGED-COUNT-2: @inner::rebase after pass '{{.*}}': proved by: unchanged

module @outer {
  module @inner {
    memref.global "private" constant @scale : memref<i32> = dense<3>

    func.func private @unit() -> i32 {
      %global = memref.get_global @scale : memref<i32>
      %scale = memref.load %global[] : memref<i32>
      return %scale : i32
    }

    func.func @rebase(%times: memref<4xi32>, %scratch: memref<4xi32>) {
      %unit = func.call @unit() : () -> i32
      affine.for %i = 0 to 4 {
        %start = affine.load %times[0] : memref<4xi32>
        %time = affine.load %times[%i] : memref<4xi32>
        %difference = arith.subi %time, %start : i32
        %elapsed = arith.muli %difference, %unit : i32
        affine.store %elapsed, %scratch[%i] : memref<4xi32>
      }
      affine.for %i = 0 to 4 {
        %elapsed = affine.load %scratch[%i] : memref<4xi32>
        affine.store %elapsed, %times[%i] : memref<4xi32>
      }
      return
    }
  }
}
