// A load from a to_buffer becomes a read of the tensor, although the buffer was stored to.

// RUN: %confirm --canonicalize %s

func.func @load_fold_misses_store_to_buffer(%t: tensor<2xi32>, %i: index, %j: index, %x: i32) {
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  memref.store %x, %m[%i] : memref<2xi32>
  %r = memref.load %m[%j] : memref<2xi32>
  vector.print %r : i32
  return
}
