// The fill of an accumulator is fused into the loop over the reduction, so each tile starts anew.

// RUN: %confirm --transform-interpreter %s

func.func @fused_fill_resets_reduction(%a: tensor<2xi32>, %out: tensor<i32>, %x: i32) -> tensor<i32> {
  %start = linalg.fill ins(%x : i32) outs(%out : tensor<i32>) -> tensor<i32>
  %r = linalg.reduce { arith.addi } ins(%a : tensor<2xi32>) outs(%start : tensor<i32>) dimensions = [0]
  return %r : tensor<i32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    %tiled, %loop = transform.structured.fuse %op tile_sizes [1] : (!op) -> (!op, !op)
    transform.yield
  }
}
