// A vector.contract that absorbs a transpose is rebuilt without its kind, so a maximum becomes a sum.

// RUN: %refute --transform-interpreter %s
// RUN: mlir-opt --transform-interpreter --test-transform-dialect-erase-schedule %s \
// RUN:   | mlir-opt --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// max(1, 1, 1) is 1.
// CHECK: 3

func.func @rebuilt_contract_loses_kind(%a: vector<2x2xi32>, %b: vector<2x2xi32>, %start: vector<2x2xi32>) -> vector<2x2xi32> {
  %turned = vector.transpose %a, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %r = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxsi>}
      %turned, %b, %start : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}

func.func @main() -> i32 {
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %all = call @rebuilt_contract_loses_kind(%ones, %ones, %ones)
      : (vector<2x2xi32>, vector<2x2xi32>, vector<2x2xi32>) -> vector<2x2xi32>
  %r = vector.extract %all[0, 0] : i32 from vector<2x2xi32>
  return %r : i32
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.reduction_to_contract
    } : !op
    transform.yield
  }
}
