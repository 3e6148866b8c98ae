// A generic that updates only part of its output gets an empty one, so the rest is lost.

// RUN: %confirm --linalg-fold-unit-extent-dims %s

func.func @add_to_tail(%a: tensor<2xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<2xi32>) outs(%b : tensor<3xi32>) {
  ^bb0(%x: i32, %old: i32):
    %sum = arith.addi %x, %old : i32
    linalg.yield %sum : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
