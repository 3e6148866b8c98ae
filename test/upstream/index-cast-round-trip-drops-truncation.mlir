// index -> i8 -> index is folded to the identity.

// RUN: %confirm --canonicalize %s

func.func @index_cast_round_trip_drops_truncation(%x: index) -> index {
  %byte = arith.index_cast %x : index to i8
  %r = arith.index_cast %byte : i8 to index
  return %r : index
}
