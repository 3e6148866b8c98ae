// An input that is also the initial value of a reduction is replaced by the running sum.

// RUN: %confirm --transform-interpreter %s

func.func @input_merged_with_accumulator(%a: tensor<2xi32>, %x: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}
      ins(%a, %x : tensor<2xi32>, tensor<i32>) outs(%x : tensor<i32>) {
  ^bb0(%weight: i32, %first: i32, %sum: i32):
    %term = arith.muli %weight, %first : i32
    %next = arith.addi %sum, %term : i32
    linalg.yield %next : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !op
    transform.yield
  }
}
