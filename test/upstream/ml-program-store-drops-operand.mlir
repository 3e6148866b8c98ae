// A global_store is taken to overwrite its operand unread, so an uninitialized buffer is copied to the global.

// RUN: %refute --one-shot-bufferize=bufferize-function-boundaries %s

ml_program.global private mutable @g(dense<0> : tensor<i32>) : tensor<i32>

func.func @store_and_read(%t: tensor<i32>) -> i32 {
  ml_program.global_store @g = %t : tensor<i32>
  %x = tensor.extract %t[] : tensor<i32>
  return %x : i32
}
