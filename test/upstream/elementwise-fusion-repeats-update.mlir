// A producer that reads its output is fused under a broadcast, so it updates that output again for each row.

// RUN: %refute --linalg-fuse-elementwise-ops %s
// RUN: mlir-opt --linalg-fuse-elementwise-ops %s | %execute | FileCheck %s
// The right value is 11.
// CHECK: {{^13$}}

func.func @rows(%t: tensor<2xi32>, %a: tensor<2xi32>) -> tensor<3x2xi32> {
  %sum = linalg.generic {indexing_maps = [affine_map<(j) -> (j)>, affine_map<(j) -> (j)>], iterator_types = ["parallel"]}
      ins(%a : tensor<2xi32>) outs(%t : tensor<2xi32>) {
  ^bb0(%x: i32, %old: i32):
    %s = arith.addi %old, %x : i32
    linalg.yield %s : i32
  } -> tensor<2xi32>
  %empty = tensor.empty() : tensor<3x2xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%sum : tensor<2xi32>) outs(%empty : tensor<3x2xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<10> : tensor<2xi32>
  %a = arith.constant dense<1> : tensor<2xi32>
  %r = call @rows(%t, %a) : (tensor<2xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  %x = tensor.extract %r[%c2, %c0] : tensor<3x2xi32>
  vector.print %x : i32
  return
}
