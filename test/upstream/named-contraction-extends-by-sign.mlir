// A matmul with an unsigned cast becomes a vector.contract of mixed widths, which extends by the sign.

// RUN: %refute --transform-interpreter %s
// RUN: mlir-opt --transform-interpreter --test-transform-dialect-erase-schedule %s \
// RUN:   | mlir-opt --one-shot-bufferize=bufferize-function-boundaries --convert-vector-to-scf --convert-vector-to-llvm=vector-contract-lowering=outerproduct --test-lower-to-llvm \
// RUN:   | mlir-runner -entry-point-result=i32 | FileCheck --match-full-lines %s
// 255 * 255 + 255 * 255 is 130050.
// CHECK: 2

func.func @named_contraction_extends_by_sign(%a: tensor<2x2xi8>, %b: tensor<2x2xi8>, %start: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%start : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

func.func @main() -> i32 {
  %bytes = arith.constant dense<255> : tensor<2x2xi8>
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %all = call @named_contraction_extends_by_sign(%bytes, %bytes, %zeros)
      : (tensor<2x2xi8>, tensor<2x2xi8>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %c0 = arith.constant 0 : index
  %r = tensor.extract %all[%c0, %c0] : tensor<2x2xi32>
  return %r : i32
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.structured.vectorize %op {create_named_contraction} : !op
    transform.yield
  }
}
