// Under a truncation shrsi becomes shrui, but nsw stays, so a negative value gives poison.

// RUN: %refute --canonicalize %s

func.func @high_byte(%x: i16) -> i8 {
  %eight = arith.constant 8 : i16
  %shifted = arith.shrsi %x, %eight : i16
  %byte = arith.trunci %shifted overflow<nsw> : i16 to i8
  return %byte : i8
}
