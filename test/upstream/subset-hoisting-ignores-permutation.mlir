// A read and a transposing write of the same cells are hoisted as a pair, so two transposes become one.

// RUN: %confirm --loop-invariant-subset-hoisting %s

func.func @subset_hoisting_ignores_permutation(%start: tensor<2x2xi32>, %padding: i32) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = %start) -> tensor<2x2xi32> {
    %v = vector.transfer_read %t[%c0, %c0], %padding {in_bounds = [true, true]} : tensor<2x2xi32>, vector<2x2xi32>
    %turned = vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>}
        : vector<2x2xi32>, tensor<2x2xi32>
    scf.yield %turned : tensor<2x2xi32>
  }
  return %r : tensor<2x2xi32>
}
