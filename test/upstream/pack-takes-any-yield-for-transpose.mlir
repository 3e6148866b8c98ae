// A generic whose body is only a yield is folded into a pack as a transpose, although it does not yield its input.

// RUN: %refute --transform-interpreter %s
// RUN: mlir-opt --transform-interpreter --test-transform-dialect-erase-schedule %s \
// RUN:   | mlir-opt --test-linalg-transform-patterns=test-decompose-linalg-pack --one-shot-bufferize=bufferize-function-boundaries --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// The right value is 7.
// CHECK: 1

func.func @pack_takes_any_yield_for_transpose(%a: tensor<2x2xi32>, %out: tensor<2x2xi32>, %x: i32) -> tensor<1x1x2x2xi32> {
  %filled = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x2xi32>) outs(%out : tensor<2x2xi32>) {
  ^bb0(%unused: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<2x2xi32>
  %tile = tensor.empty() : tensor<1x1x2x2xi32>
  %r = linalg.pack %filled inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %tile : tensor<2x2xi32> -> tensor<1x1x2x2xi32>
  return %r : tensor<1x1x2x2xi32>
}

func.func @main() -> i32 {
  %ones = arith.constant dense<1> : tensor<2x2xi32>
  %seven = arith.constant 7 : i32
  %all = call @pack_takes_any_yield_for_transpose(%ones, %ones, %seven)
      : (tensor<2x2xi32>, tensor<2x2xi32>, i32) -> tensor<1x1x2x2xi32>
  %c0 = arith.constant 0 : index
  %r = tensor.extract %all[%c0, %c0, %c0, %c0] : tensor<1x1x2x2xi32>
  return %r : i32
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !op
    transform.yield
  }
}
