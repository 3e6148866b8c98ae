// A transfer_write with a mask operand is taken to write every lane, so the masked-off cells are not copied.

// RUN: %replay --one-shot-bufferize=bufferize-function-boundaries %s | FileCheck %s
// The right value is 1, and this one is what malloc left.
// CHECK: target: result #0[0] = 1515870810

func.func @bufferized_masked_write_drops_rest(%t: tensor<2xi32> {bufferization.writable = false}, %v: vector<2xi32>, %mask: vector<2xi1>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_write %v, %t[%c0], %mask {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  return %r : tensor<2xi32>
}
