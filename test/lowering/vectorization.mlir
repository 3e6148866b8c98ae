// Linalg ops of fixed sizes become vector ops, and those become loops.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --transform-interpreter | FileCheck %s --implicit-check-not=linalg.
// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --transform-interpreter --one-shot-bufferize --lower-vector-multi-reduction \
// RUN:   --convert-vector-to-scf | FileCheck %s --check-prefix=LOOPS

// LOOPS: vector.type_cast

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @matmul
  // CHECK: vector.contract
  func.func @matmul(%a: tensor<4x6xf32>, %b: tensor<6x8xf32>, %c: tensor<4x8xf32>)
      -> tensor<4x8xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<4x6xf32>, tensor<6x8xf32>)
        outs(%c : tensor<4x8xf32>) -> tensor<4x8xf32>
    return %r : tensor<4x8xf32>
  }

  // CHECK-LABEL: @row_maxima
  // CHECK: vector.multi_reduction
  func.func @row_maxima(%a: memref<4x8xi32>, %maxima: memref<4xi32>) {
    linalg.reduce { arith.maxsi } ins(%a : memref<4x8xi32>) outs(%maxima : memref<4xi32>)
        dimensions = [1]
    return
  }

  // CHECK-LABEL: @add_turned
  // CHECK: arith.addf {{.*}} : vector
  func.func @add_turned(%a: tensor<8x4xf32>, %b: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %empty = tensor.empty() : tensor<4x8xf32>
    %turned = linalg.transpose ins(%a : tensor<8x4xf32>) outs(%empty : tensor<4x8xf32>)
        permutation = [1, 0]
    %r = linalg.add ins(%turned, %b : tensor<4x8xf32>, tensor<4x8xf32>)
        outs(%empty : tensor<4x8xf32>) -> tensor<4x8xf32>
    return %r : tensor<4x8xf32>
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %vectorized = transform.structured.vectorize_children_and_apply_patterns %functions
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
