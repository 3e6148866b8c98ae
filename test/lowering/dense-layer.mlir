// A matmul with bias and ReLU, from linalg on tensors down to branches. Every pass is proved.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --linalg-fuse-elementwise-ops --transform-interpreter \
// RUN:   --test-transform-dialect-erase-schedule --canonicalize --cse --one-shot-bufferize \
// RUN:   --canonicalize --convert-linalg-to-loops --lower-affine --convert-scf-to-cf \
// RUN:   | FileCheck %s --implicit-check-not=linalg. --implicit-check-not=scf.

// CHECK-LABEL: func.func @dense_layer
// CHECK: cf.cond_br
// CHECK: arith.mulf
// CHECK: arith.maximumf

#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

module attributes {transform.with_named_sequence} {
  func.func @dense_layer(%x: tensor<30x64xf32>, %w: tensor<64x48xf32>, %bias: tensor<48xf32>)
      -> tensor<30x48xf32> {
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty() : tensor<30x48xf32>
    %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<30x48xf32>) -> tensor<30x48xf32>
    %product = linalg.matmul ins(%x, %w : tensor<30x64xf32>, tensor<64x48xf32>)
        outs(%init : tensor<30x48xf32>) -> tensor<30x48xf32>
    %biased = linalg.generic
        {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
        ins(%product, %bias : tensor<30x48xf32>, tensor<48xf32>) outs(%empty : tensor<30x48xf32>) {
    ^bb0(%p: f32, %b: f32, %unused: f32):
      %sum = arith.addf %p, %b : f32
      linalg.yield %sum : f32
    } -> tensor<30x48xf32>
    %relu = linalg.generic
        {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
        ins(%biased : tensor<30x48xf32>) outs(%empty : tensor<30x48xf32>) {
    ^bb0(%v: f32, %unused: f32):
      %max = arith.maximumf %v, %zero : f32
      linalg.yield %max : f32
    } -> tensor<30x48xf32>
    return %relu : tensor<30x48xf32>
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %relu = transform.structured.match ops{["linalg.generic"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:2 = transform.structured.fuse %relu tile_sizes [8, 16]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
