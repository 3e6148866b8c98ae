// Only the transfers are masked, so a division also runs in a lane past the end, where its divisor is zero.

// RUN: %confirm --transform-interpreter %s

func.func @masked_vectorization_divides_in_extra_lane(%out: tensor<3xindex>, %n: index) -> tensor<3xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      outs(%out : tensor<3xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %left = arith.subi %n, %i : index
    %share = arith.divui %old, %left : index
    linalg.yield %share : index
  } -> tensor<3xindex>
  return %r : tensor<3xindex>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [4] : !op
    transform.yield
  }
}
