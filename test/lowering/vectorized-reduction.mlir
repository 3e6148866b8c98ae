// Each lane sums a part of the products, and a mask zeroes the lanes past the end.

// RUN: hec opt --hec-unknown=error %s \
// RUN:   --affine-super-vectorize='virtual-vector-size=4 vectorize-reductions=true' | FileCheck %s
// CHECK: vector.create_mask
// CHECK: vector.reduction <add>

func.func @dot(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to %n iter_args(%partial = %zero) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = affine.load %b[%i] : memref<?xi32>
    %product = arith.muli %x, %y : i32
    %next = arith.addi %partial, %product : i32
    affine.yield %next : i32
  }
  return %sum : i32
}
