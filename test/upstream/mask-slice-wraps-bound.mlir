// A slice of a create_mask subtracts its offset from the bound, which wraps near the minimum and sets every lane.

// RUN: %refute --canonicalize %s
// RUN: mlir-opt --canonicalize %s \
// RUN:   | mlir-opt --convert-vector-to-llvm=force-32bit-vector-indices=false --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// A negative bound sets no lane, so the right value is 0.
// CHECK: 1

func.func @mask_slice_wraps_bound(%n: index) -> vector<2xi1> {
  %mask = vector.create_mask %n : vector<4xi1>
  %r = vector.extract_strided_slice %mask {offsets = [2], sizes = [2], strides = [1]} : vector<4xi1> to vector<2xi1>
  return %r : vector<2xi1>
}

func.func @main() -> i32 {
  %minimum = arith.constant -9223372036854775808 : index
  %mask = call @mask_slice_wraps_bound(%minimum) : (index) -> vector<2xi1>
  %lane = vector.extract %mask[0] : i1 from vector<2xi1>
  %r = arith.extui %lane : i1 to i32
  return %r : i32
}
