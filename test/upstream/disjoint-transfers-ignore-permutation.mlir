// Transfers that start in different rows are taken as disjoint, although they run down one column.

// RUN: %confirm --canonicalize %s

#column = affine_map<(i, j) -> (i)>

func.func @disjoint_transfers_ignore_permutation(%t: tensor<3x2xi32>, %u: vector<2xi32>, %v: vector<2xi32>, %padding: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_write %u, %t[%c0, %c0] {in_bounds = [true], permutation_map = #column} : vector<2xi32>, tensor<3x2xi32>
  %1 = vector.transfer_write %v, %0[%c1, %c0] {in_bounds = [true], permutation_map = #column} : vector<2xi32>, tensor<3x2xi32>
  %r = vector.transfer_read %1[%c0, %c0], %padding {in_bounds = [true], permutation_map = #column} : tensor<3x2xi32>, vector<2xi32>
  return %r : vector<2xi32>
}
