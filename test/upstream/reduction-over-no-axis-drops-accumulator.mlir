// A multi_reduction over no axis is folded to its source, without the accumulator.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 2.
// CHECK: target: result #0[0] = 1

func.func @reduction_over_no_axis(%v: vector<2xi32>, %start: vector<2xi32>) -> vector<2xi32> {
  %r = vector.multi_reduction <add>, %v, %start [] : vector<2xi32> to vector<2xi32>
  return %r : vector<2xi32>
}
