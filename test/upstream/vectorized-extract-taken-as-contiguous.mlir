// A subscript is taken as contiguous if one of its addends is, so a[i + i] becomes a plain vector read.

// RUN: %confirm --transform-interpreter %s

func.func @vectorized_extract_taken_as_contiguous(%a: tensor<4xi32>, %out: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      outs(%out : tensor<2xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %even = arith.addi %i, %i : index
    %x = tensor.extract %a[%even] : tensor<4xi32>
    linalg.yield %x : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    transform.structured.vectorize %op {vectorize_nd_extract} : !op
    transform.yield
  }
}
