// Linalg ops of any size are tiled, and each tile becomes vector ops under a mask.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --transform-interpreter --canonicalize --lower-vector-mask --one-shot-bufferize \
// RUN:   | FileCheck %s --implicit-check-not=linalg.

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @add
  // CHECK: vector.create_mask
  func.func @add(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %r = linalg.add ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
        outs(%b : tensor<?x?xf32>) -> tensor<?x?xf32>
    return %r : tensor<?x?xf32>
  }

  // CHECK-LABEL: @matvec
  // CHECK: vector.mask {{.*}} vector.multi_reduction
  func.func @matvec(%a: memref<?x?xf32>, %x: memref<?xf32>, %y: memref<?xf32>) {
    linalg.matvec ins(%a, %x : memref<?x?xf32>, memref<?xf32>) outs(%y : memref<?xf32>)
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:2 = transform.structured.tile_using_for %ops tile_sizes [4, 8]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.vectorize %tiled vector_sizes [4, 8] : !transform.any_op
    transform.yield
  }
}
