// Fused multiply-adds are one way to round a contraction, so they are not refuted. A dropped
// accumulator is.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-timeout=1 --transform-interpreter \
// RUN:   %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: sed 's/arg0, %%arg1, %%arg2/arg0, %%arg1, %%arg0/' %s > %t.wrong.mlir
// RUN: %exit 1 hec check %s %t.wrong.mlir

// CHECK: vector.outerproduct

!Matrix = vector<2x2xf32>

module attributes {transform.with_named_sequence} {
  func.func @matmul(%arg0: !Matrix, %arg1: !Matrix, %arg2: !Matrix) -> !Matrix {
    %0 = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]
    } %arg0, %arg1, %arg2 : !Matrix, !Matrix into !Matrix
    return %0 : !Matrix
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "outerproduct"
    } : !transform.any_op
    transform.yield
  }
}
