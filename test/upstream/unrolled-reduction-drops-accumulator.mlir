// The unrolled pieces of a vector.reduction leave out its accumulator.

// RUN: %confirm --test-vector-unrolling-patterns %s

func.func @unrolled_reduction_drops_accumulator(%v: vector<4xi32>, %start: i32) -> i32 {
  %r = vector.reduction <add>, %v, %start : vector<4xi32> into i32
  return %r : i32
}
