// A sum is merged with the reduction that gives its accumulator, although that one is a product.

// RUN: %confirm --test-vector-chained-reduction-folding-patterns %s

func.func @chained_reduction_ignores_kind(%a: vector<2xi32>, %b: vector<2xi32>) -> i32 {
  %product = vector.reduction <mul>, %a : vector<2xi32> into i32
  %r = vector.reduction <add>, %b, %product : vector<2xi32> into i32
  return %r : i32
}
