// A transfer_write of one row is taken to fill a square tensor, so the other rows are not copied.

// RUN: %replay --one-shot-bufferize=bufferize-function-boundaries %s | FileCheck %s
// The right value is 1, and this one is what malloc left.
// CHECK: target: result #0[1, 0] = 1515870810

func.func @bufferized_row_write_drops_rest(%t: tensor<2x2xi32> {bufferization.writable = false}, %row: vector<2xi32>) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_write %row, %t[%c0, %c0] {in_bounds = [true]} : vector<2xi32>, tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
