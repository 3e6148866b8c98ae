// Packing and softmax become simpler ops.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --transform-interpreter | FileCheck %s

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @pack
  // CHECK: tensor.pad
  // CHECK: linalg.transpose
  func.func @pack(%plain: tensor<7x10xf32>, %pad: f32) -> tensor<3x4x4x2xf32> {
    %empty = tensor.empty() : tensor<3x4x4x2xf32>
    %r = linalg.pack %plain padding_value(%pad : f32) outer_dims_perm = [1, 0]
        inner_dims_pos = [1, 0] inner_tiles = [4, 2] into %empty
        : tensor<7x10xf32> -> tensor<3x4x4x2xf32>
    return %r : tensor<3x4x4x2xf32>
  }

  // CHECK-LABEL: @unpack
  // CHECK: tensor.collapse_shape
  func.func @unpack(%packed: tensor<3x4x4x2xf32>) -> tensor<7x10xf32> {
    %empty = tensor.empty() : tensor<7x10xf32>
    %r = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
        inner_tiles = [4, 2] into %empty : tensor<3x4x4x2xf32> -> tensor<7x10xf32>
    return %r : tensor<7x10xf32>
  }

  // CHECK-LABEL: @softmax
  // CHECK: math.exp
  func.func @softmax(%x: tensor<4x?xf32>) -> tensor<4x?xf32> {
    %r = linalg.softmax dimension(1) ins(%x : tensor<4x?xf32>) outs(%x : tensor<4x?xf32>)
        -> tensor<4x?xf32>
    return %r : tensor<4x?xf32>
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pack = transform.structured.match ops{["linalg.pack"]} in %root
        : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %pack : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
            !transform.op<"linalg.transpose">)
    %unpack = transform.structured.match ops{["linalg.unpack"]} in %root
        : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %unpack : (!transform.op<"linalg.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
            !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %softmax : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
