// A global_load becomes the global's own buffer, so a later store changes the loaded tensor.

// RUN: %refute --one-shot-bufferize=bufferize-function-boundaries %s
// RUN: mlir-opt --one-shot-bufferize=bufferize-function-boundaries %s | %execute | FileCheck %s
// The right value is 0.
// CHECK: {{^1$}}

ml_program.global private mutable @g(dense<0> : tensor<i32>) : tensor<i32>

func.func @swap(%t: tensor<i32>) -> i32 {
  %old = ml_program.global_load @g : tensor<i32>
  ml_program.global_store @g = %t : tensor<i32>
  %x = tensor.extract %old[] : tensor<i32>
  return %x : i32
}

func.func @main() {
  %x = arith.constant 1 : i32
  %one = tensor.from_elements %x : tensor<i32>
  %old = call @swap(%one) : (tensor<i32>) -> i32
  vector.print %old : i32
  return
}
