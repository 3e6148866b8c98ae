// A masked-off reduction over an axis of size one gives the source for the accumulator.

// RUN: %refute --canonicalize %s

func.func @masked_unit_reduction(%v: vector<2x1xi32>, %start: vector<2xi32>, %mask: vector<2x1xi1>) -> vector<2xi32> {
  %r = vector.mask %mask {
    vector.multi_reduction <add>, %v, %start [1] : vector<2x1xi32> to vector<2xi32>
  } : vector<2x1xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}
