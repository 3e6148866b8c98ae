// The producer of a pad gets an output full of the padding value, although its body reads that output.

// RUN: %confirm --test-linalg-pad-fusion %s

func.func @pad_fusion_replaces_read_output(%a: tensor<2xi32>, %start: tensor<2xi32>, %x: i32) -> tensor<3xi32> {
  %sums = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a : tensor<2xi32>) outs(%start : tensor<2xi32>) {
  ^bb0(%term: i32, %old: i32):
    %sum = arith.addi %old, %term : i32
    linalg.yield %sum : i32
  } -> tensor<2xi32>
  %r = tensor.pad %sums low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<3xi32>
  return %r : tensor<3xi32>
}
