// Elementwise ops become linalg, fuse, and lose their axes of size one.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --convert-elementwise-to-linalg --resolve-shaped-type-result-dims \
// RUN:   --linalg-fuse-elementwise-ops --linalg-fold-unit-extent-dims --canonicalize | FileCheck %s

// CHECK-LABEL: @dynamic
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
func.func @dynamic(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sum = arith.addf %a, %b : tensor<?x?xf32>
  %exp = math.exp %sum : tensor<?x?xf32>
  %r = arith.mulf %a, %exp : tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @clamp
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
func.func @clamp(%a: tensor<1x16xi32>) -> tensor<1x16xi32> {
  %limit = arith.constant dense<255> : tensor<1x16xi32>
  %over = arith.cmpi sgt, %a, %limit : tensor<1x16xi32>
  %r = arith.select %over, %limit, %a : tensor<1x16xi1>, tensor<1x16xi32>
  return %r : tensor<1x16xi32>
}

// CHECK-LABEL: @through_reshape
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
func.func @through_reshape(%a: tensor<4x6xf32>, %b: tensor<24xf32>) -> tensor<24xf32> {
  %negated = arith.negf %a : tensor<4x6xf32>
  %flat = tensor.collapse_shape %negated [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %r = arith.addf %flat, %b : tensor<24xf32>
  return %r : tensor<24xf32>
}

// CHECK-LABEL: @into_reduction
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
func.func @into_reduction(%a: tensor<?x8xf32>, %sums: tensor<?xf32>) -> tensor<?xf32> {
  %squares = arith.mulf %a, %a : tensor<?x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%squares : tensor<?x8xf32>) outs(%sums : tensor<?xf32>) {
  ^bb0(%square: f32, %sum: f32):
    %next = arith.addf %sum, %square : f32
    linalg.yield %next : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
