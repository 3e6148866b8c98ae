// Each copy of the body gets its own iter_arg, also one that is no reduction.

// RUN: %confirm --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))' %s

func.func @square_repeatedly(%x: i32, %out: memref<4xi32>) {
  %last = affine.for %i = 0 to 4 iter_args(%power = %x) -> i32 {
    affine.store %power, %out[%i] : memref<4xi32>
    %square = arith.muli %power, %power : i32
    affine.yield %square : i32
  }
  return
}
