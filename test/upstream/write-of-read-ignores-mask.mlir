// A masked write of a whole tensor that was just read is folded to that tensor, as if it had no mask.

// RUN: %replay --canonicalize %s | FileCheck %s
// The right value is 1. The replay gets the source wrong too, as in bufferized-masked-write-drops-rest.
// CHECK: target: result #0[0] = 0

func.func @write_of_read_ignores_mask(%new: tensor<2xi32>, %old: tensor<2xi32>, %mask: vector<2xi1>, %padding: i32) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %new[%c0], %padding {in_bounds = [true]} : tensor<2xi32>, vector<2xi32>
  %r = vector.transfer_write %v, %old[%c0], %mask {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  return %r : tensor<2xi32>
}
