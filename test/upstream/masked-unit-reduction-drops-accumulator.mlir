// A masked-off reduction over an axis of size one gives the source for the accumulator.

// RUN: %refute --canonicalize %s
// RUN: mlir-opt --canonicalize --inline %s \
// RUN:   | mlir-opt --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// The right value is 5. The call is inlined because LLVM crashes on the function with its mask argument.
// CHECK: 3

func.func private @masked_unit_reduction(%v: vector<2x1xi32>, %start: vector<2xi32>, %mask: vector<2x1xi1>) -> vector<2xi32> {
  %r = vector.mask %mask {
    vector.multi_reduction <add>, %v, %start [1] : vector<2x1xi32> to vector<2xi32>
  } : vector<2x1xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}

func.func @main() -> i32 {
  %v = arith.constant dense<3> : vector<2x1xi32>
  %start = arith.constant dense<5> : vector<2xi32>
  %mask = arith.constant dense<false> : vector<2x1xi1>
  %all = call @masked_unit_reduction(%v, %start, %mask)
      : (vector<2x1xi32>, vector<2xi32>, vector<2x1xi1>) -> vector<2xi32>
  %r = vector.extract %all[0] : i32 from vector<2xi32>
  return %r : i32
}
