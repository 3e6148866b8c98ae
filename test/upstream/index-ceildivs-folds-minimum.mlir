// The fold of index.ceildivs negates the dividend, as its lowering does.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is negative.
// CHECK: target: result #0 = 4611686018427387904

func.func @half() -> index {
  %minimum = index.constant -9223372036854775808
  %two = index.constant 2
  %half = index.ceildivs %minimum, %two
  return %half : index
}
