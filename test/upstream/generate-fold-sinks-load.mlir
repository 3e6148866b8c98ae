// The body of a tensor.generate is cloned at an extract, so its load moves past a store.

// RUN: %confirm --canonicalize %s

func.func @generate_fold_sinks_load(%cells: memref<2xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %snapshot = tensor.generate {
  ^bb0(%i: index):
    %cell = memref.load %cells[%i] : memref<2xi32>
    tensor.yield %cell : i32
  } : tensor<2xi32>
  memref.store %x, %cells[%c0] : memref<2xi32>
  %r = tensor.extract %snapshot[%c0] : tensor<2xi32>
  return %r : i32
}
