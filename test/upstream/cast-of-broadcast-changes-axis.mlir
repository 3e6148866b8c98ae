// A shape_cast of a broadcast becomes one broadcast along another axis, so a, a, b, b turns into a, b, a, b.

// RUN: %confirm --canonicalize %s

func.func @cast_of_broadcast_changes_axis(%column: vector<2x1xi32>) -> vector<2x2x1xi32> {
  %wide = vector.broadcast %column : vector<2x1xi32> to vector<2x2xi32>
  %r = vector.shape_cast %wide : vector<2x2xi32> to vector<2x2x1xi32>
  return %r : vector<2x2x1xi32>
}
