// A global_store is taken to overwrite its operand unread, so an uninitialized buffer is copied to the global.

// RUN: %refute --one-shot-bufferize=bufferize-function-boundaries %s
// RUN: mlir-opt --one-shot-bufferize=bufferize-function-boundaries %s | %execute | FileCheck %s
// The right value is 1. Fresh memory is filled with 0x5a.
// CHECK: 1515870810

ml_program.global private mutable @g(dense<0> : tensor<i32>) : tensor<i32>

func.func @store_and_read(%t: tensor<i32>) -> i32 {
  ml_program.global_store @g = %t : tensor<i32>
  %x = tensor.extract %t[] : tensor<i32>
  return %x : i32
}

func.func @main() {
  %one = arith.constant dense<1> : tensor<i32>
  %x = call @store_and_read(%one) : (tensor<i32>) -> i32
  %g = ml_program.global_load @g : tensor<i32>
  %stored = tensor.extract %g[] : tensor<i32>
  vector.print %stored : i32
  return
}
