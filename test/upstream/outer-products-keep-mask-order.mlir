// A masked contraction with a transposed result becomes outer products whose masks are not transposed.

// RUN: %confirm --transform-interpreter %s

func.func @outer_products_keep_mask_order(%a: vector<2x2xi32>, %b: vector<2x2xi32>, %start: vector<2x2xi32>, %mask: vector<2x2x2xi1>) -> vector<2x2xi32> {
  %r = vector.mask %mask {
    vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      %a, %b, %start : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
  } : vector<2x2x2xi1> -> vector<2x2xi32>
  return %r : vector<2x2xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "outerproduct"
    } : !op
    transform.yield
  }
}
