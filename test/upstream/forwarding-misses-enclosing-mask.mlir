// Transfers are compared without the vector.mask round them, so a masked-off lane reads the written value for the
// padding.

// RUN: %confirm --canonicalize %s

func.func @forwarding_misses_enclosing_mask(%t: tensor<2xi32>, %v: vector<2xi32>, %mask: vector<2xi1>, %padding: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %written = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  %r = vector.mask %mask {
    vector.transfer_read %written[%c0], %padding {in_bounds = [true]} : tensor<2xi32>, vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}
