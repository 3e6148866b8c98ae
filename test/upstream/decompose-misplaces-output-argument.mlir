// The second half of a decomposed generic reads the result of the first where it should read the old output.

// RUN: %confirm --test-linalg-decompose-ops %s

func.func @decompose_misplaces_output_argument(%a: tensor<2xi32>, %out: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a : tensor<2xi32>) outs(%out : tensor<2xi32>) {
  ^bb0(%x: i32, %old: i32):
    %doubled = arith.addi %x, %x : i32
    %difference = arith.subi %doubled, %old : i32
    linalg.yield %difference : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}
