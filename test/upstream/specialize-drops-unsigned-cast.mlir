// A generic with extui operands becomes a sign-extending linalg.matmul.

// RUN: %confirm --linalg-specialize-generic-ops %s

func.func @specialize_drops_unsigned_cast(%a: memref<2x3xi8>, %b: memref<3x2xi8>, %c: memref<2x2xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<2x3xi8>, memref<3x2xi8>) outs(%c : memref<2x2xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %wx = arith.extui %x : i8 to i32
    %wy = arith.extui %y : i8 to i32
    %p = arith.muli %wx, %wy : i32
    %s = arith.addi %acc, %p : i32
    linalg.yield %s : i32
  }
  return
}
