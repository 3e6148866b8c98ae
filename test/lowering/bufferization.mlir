// One-shot bufferization that keeps the signature, and the passes that follow it.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --eliminate-empty-tensors --one-shot-bufferize --canonicalize --buffer-loop-hoisting \
// RUN:   --convert-linalg-to-loops --fold-memref-alias-ops \
// RUN:   | FileCheck %s --implicit-check-not=tensor.insert

// Promotion leaves the tensor that @move_row returns in a buffer on its stack.
// RUN: %exit 1 hec opt --hec-unknown=error %s --one-shot-bufferize --canonicalize \
// RUN:   --promote-buffers-to-stack 2>&1 | FileCheck %s --check-prefix=STACK --implicit-check-not=error
// STACK: error: {{.*}} may be used after 'memref.alloca' changes or ends its memory{{.*}}, so hec could not prove @move_row

// The original is read after the update, so the update needs a copy.
// CHECK-LABEL: @conflict
// CHECK: memref.copy
func.func @conflict(%t: tensor<?xi32>, %i: index, %v: i32) -> (tensor<?xi32>, i32) {
  %updated = tensor.insert %v into %t[%i] : tensor<?xi32>
  %old = tensor.extract %t[%i] : tensor<?xi32>
  return %updated, %old : tensor<?xi32>, i32
}

// CHECK-LABEL: @prefix_sums
func.func @prefix_sums(%t: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%sums = %t) -> tensor<?xi32> {
    %before = arith.subi %i, %c1 : index
    %a = tensor.extract %sums[%before] : tensor<?xi32>
    %b = tensor.extract %sums[%i] : tensor<?xi32>
    %sum = arith.addi %a, %b : i32
    %next = tensor.insert %sum into %sums[%i] : tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// CHECK-LABEL: @border
func.func @border(%t: tensor<?x6xf32>, %v: f32) -> tensor<?x9xf32> {
  %r = tensor.pad %t low[1, 2] high[3, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<?x6xf32> to tensor<?x9xf32>
  return %r : tensor<?x9xf32>
}

// CHECK-LABEL: @move_row
func.func @move_row(%t: tensor<8x8xf32>, %from: index, %to: index) -> tensor<64xf32> {
  %row = tensor.extract_slice %t[%from, 0] [1, 4] [1, 2] : tensor<8x8xf32> to tensor<4xf32>
  %moved = tensor.insert_slice %row into %t[%to, 3] [1, 4] [1, 1]
      : tensor<4xf32> into tensor<8x8xf32>
  %r = tensor.collapse_shape %moved [[0, 1]] : tensor<8x8xf32> into tensor<64xf32>
  return %r : tensor<64xf32>
}

// CHECK-LABEL: @weights
// CHECK: memref.get_global
func.func @weights(%t: tensor<4xf32>, %out: memref<4xf32>) {
  %weights = arith.constant dense<[0.5, 1.5, -2.0, 4.0]> : tensor<4xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %r = linalg.mul ins(%t, %weights : tensor<4xf32>, tensor<4xf32>)
      outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %r in restrict writable %out
      : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
