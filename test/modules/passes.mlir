// Real module passes delete, specialize, inline and merge private functions.

// DEFINE: %{opt} = hec opt %s --hec-unknown=error
// RUN: %{opt} --symbol-dce | not grep unused
// RUN: %{opt} --sccp | FileCheck %s --check-prefix=SPECIALIZED
// RUN: %{opt} --inline | not grep call
// RUN: %{opt} --duplicate-function-elimination | not grep @twin
// RUN: %{opt} --remove-dead-values | FileCheck %s --check-prefix=NARROWED
// RUN: %{opt} --convert-func-to-llvm | FileCheck %s --check-prefix=LLVM

// SPECIALIZED: @scale
// SPECIALIZED: arith.muli %arg0, %c3
// NARROWED: @scale(%arg0: i32, %arg1: i32) -> i32
// LLVM: llvm.func @main

func.func private @scale(%x: i32, %factor: i32, %ignored: i32) -> i32 {
  %product = arith.muli %x, %factor : i32
  return %product : i32
}

func.func private @twin(%x: i32, %factor: i32, %ignored: i32) -> i32 {
  %product = arith.muli %x, %factor : i32
  return %product : i32
}

func.func private @unused() {
  return
}

func.func @main(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  %once = call @scale(%x, %three, %x) : (i32, i32, i32) -> i32
  %twice = call @twin(%once, %three, %x) : (i32, i32, i32) -> i32
  return %twice : i32
}
