// A function pass may be right for the arguments that hec assumes, and wrong for a caller's.

// DEFINE: %{passes} = affine-loop-fusion
// DEFINE: %{opt} = hec opt %s --hec-unknown=error --pass-pipeline='builtin.module(func.func(%{passes}))'
// DEFINE: %{fails} = 2> %t.err | count 0 && FileCheck %s < %t.err
// CHECK-NOT: error
// CHECK: callers.mlir:{{[0-9]+}}:1: error: {{.*}}, so @main is not equivalent after pass 'affine-loop-fusion'
// CHECK-NOT: error

// RUN: %exit 1 %{opt} %{fails}
// RUN: %exit 1 %{opt} --mlir-disable-threading %{fails}

// The pass at fault is named, also among others that change the callee and the callers.
// REDEFINE: %{passes} = cse,affine-loop-fusion,affine-loop-unroll{unroll-factor=2}
// RUN: %exit 1 %{opt} %{fails}
// RUN: %exit 1 %{opt} --hec-passes=affine-loop-fusion %{fails}
// RUN: %{opt} --hec-skip=affine-loop-fusion -o /dev/null 2>&1 | count 0
// RUN: hec opt %s --hec-unknown=error --hec-passes=cse -o /dev/null 2>&1 \
// RUN:   -p 'builtin.module(func.func(composite-fixed-point-pass{pipeline=cse},affine-loop-fusion,cse))' | count 0

// The record's files hold the callers, and its script runs that pass.
// RUN: rm -rf %t && %exit 1 %{opt} --hec-report-dir=%t %{fails}
// RUN: sh %t/affine-loop-fusion.main.*/reproduce.sh > %t/again.mlir
// RUN: mlir-opt %t/affine-loop-fusion.main.*/after.mlir | cmp - %t/again.mlir
// RUN: %exit 1 hec check %t/affine-loop-fusion.main.*/before.mlir %t/again.mlir

// A pass that is not validated itself may run the function pass.
// RUN: %exit 1 hec opt %s --hec-passes=affine-loop-fusion --transform-interpreter %{fails}

// A caller that was unknown by itself is not reported twice.
// RUN: hec opt %s --hec-timeout=1e-9 --pass-pipeline='builtin.module(func.func(cse))' 2>&1 | grep 'prove @main' | count 1

// Only callers are checked again.
// RUN: hec opt %s --hec-explain --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))' \
// RUN:   -o /dev/null 2>&1 | grep remark: | FileCheck %s --check-prefix=AGAIN
// AGAIN:      @reverse after
// AGAIN-NEXT: @in_place after {{.*}} unchanged
// AGAIN-NEXT: @main after {{.*}} unchanged
// AGAIN-NEXT: @bystander after {{.*}} unchanged
// AGAIN-NEXT: @in_place after
// AGAIN-NEXT: @main after
// AGAIN-NOT:  remark

func.func private @reverse(%in: memref<4xi32>, %scratch: memref<4xi32>, %out: memref<4xi32>) {
  %unused = arith.constant 0 : i32
  affine.for %i = 0 to 4 {
    %x = affine.load %in[3 - %i] : memref<4xi32>
    affine.store %x, %scratch[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %x = affine.load %scratch[%i] : memref<4xi32>
    affine.store %x, %out[%i] : memref<4xi32>
  }
  return
}

func.func private @in_place(%data: memref<4xi32>) {
  %scratch = memref.alloca() : memref<4xi32>
  %unused = arith.constant 0 : i32
  call @reverse(%data, %scratch, %data) : (memref<4xi32>, memref<4xi32>, memref<4xi32>) -> ()
  return
}

func.func @main(%data: memref<4xi32>) {
  %unused = arith.constant 0 : i32
  call @in_place(%data) : (memref<4xi32>) -> ()
  return
}

func.func @bystander() {
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} attributes {sym_name = "reverse"} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_registered_pass "affine-loop-fusion" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
