// A producer whose body loads from a memref is fused into a consumer that comes after a store to it.

// RUN: %confirm --linalg-fuse-elementwise-ops %s

func.func @elementwise_fusion_sinks_load(%cell: memref<i32>, %out: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %snapshot = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      outs(%out : tensor<2xi32>) {
  ^bb0(%old: i32):
    %loaded = memref.load %cell[] : memref<i32>
    linalg.yield %loaded : i32
  } -> tensor<2xi32>
  memref.store %x, %cell[] : memref<i32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%snapshot : tensor<2xi32>) outs(%out : tensor<2xi32>) {
  ^bb0(%y: i32, %old: i32):
    %doubled = arith.addi %y, %y : i32
    linalg.yield %doubled : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}
