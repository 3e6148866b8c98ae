// An addend becomes the accumulator of a vector.contract, although that takes a maximum and not a sum.

// RUN: %refute --canonicalize %s
// RUN: mlir-opt --canonicalize %s \
// RUN:   | mlir-opt --convert-vector-to-llvm=vector-contract-lowering=outerproduct --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// max(3 * 3, 0) + 5 is 14.
// CHECK: 9

func.func @contract_absorbs_add_into_maximum(%a: vector<2x1xi32>, %b: vector<1xi32>, %bias: vector<2xi32>) -> vector<2xi32> {
  %zeros = arith.constant dense<0> : vector<2xi32>
  %max = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>}
      %a, %b, %zeros : vector<2x1xi32>, vector<1xi32> into vector<2xi32>
  %r = arith.addi %max, %bias : vector<2xi32>
  return %r : vector<2xi32>
}

func.func @main() -> i32 {
  %a = arith.constant dense<3> : vector<2x1xi32>
  %b = arith.constant dense<3> : vector<1xi32>
  %bias = arith.constant dense<5> : vector<2xi32>
  %all = call @contract_absorbs_add_into_maximum(%a, %b, %bias) : (vector<2x1xi32>, vector<1xi32>, vector<2xi32>) -> vector<2xi32>
  %r = vector.extract %all[0] : i32 from vector<2xi32>
  return %r : i32
}
