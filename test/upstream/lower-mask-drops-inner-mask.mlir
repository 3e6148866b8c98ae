// The outer mask replaces the transfer's own.

// RUN: %replay --lower-vector-mask %s | FileCheck %s
// The right value is the padding, 0.
// CHECK: target: result #0[0] = 1

func.func @twice(%row: memref<2xi8>, %own: vector<2xi1>, %outer: vector<2xi1>, %padding: i8) -> vector<2xi8> {
  %zero = arith.constant 0 : index
  %0 = vector.mask %outer {
    vector.transfer_read %row[%zero], %padding, %own : memref<2xi8>, vector<2xi8>
  } : vector<2xi1> -> vector<2xi8>
  return %0 : vector<2xi8>
}
