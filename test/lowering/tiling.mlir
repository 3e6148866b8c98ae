// Tiles with remainders, on tensors and on memrefs, as loops and as threads.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --transform-interpreter=entry-point=loops --canonicalize --one-shot-bufferize \
// RUN:   --canonicalize --cse --convert-linalg-to-loops | FileCheck %s --check-prefix=LOOPS
// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --transform-interpreter=entry-point=threads --one-shot-bufferize --scf-forall-to-parallel \
// RUN:   | FileCheck %s --check-prefix=THREADS

// LOOPS-COUNT-18: scf.for
// THREADS-COUNT-3: scf.parallel

module attributes {transform.with_named_sequence} {
  func.func @fixed(%a: tensor<20x30xf32>, %b: tensor<30x17xf32>, %c: tensor<20x17xf32>)
      -> tensor<20x17xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<20x30xf32>, tensor<30x17xf32>)
        outs(%c : tensor<20x17xf32>) -> tensor<20x17xf32>
    return %r : tensor<20x17xf32>
  }

  func.func @dynamic(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>)
      -> tensor<?x?xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
        outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
    return %r : tensor<?x?xf32>
  }

  func.func @buffers(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
    linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
    return
  }

  transform.named_sequence @loops(%root: !transform.any_op {transform.readonly}) {
    %matmuls = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:3 = transform.structured.tile_using_for %matmuls tile_sizes [8, 4, 16]
        : (!transform.any_op)
        -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }

  transform.named_sequence @threads(%root: !transform.any_op {transform.readonly}) {
    %matmuls = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_forall %matmuls tile_sizes [8, 4]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
