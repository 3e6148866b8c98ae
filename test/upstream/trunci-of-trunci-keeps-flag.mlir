// Two truncations become one that keeps the outer nuw, which is poison for bits that the inner one
// dropped.

// RUN: %refute --canonicalize %s

func.func @low_byte(%x: i32) -> i8 {
  %half = arith.trunci %x : i32 to i16
  %byte = arith.trunci %half overflow<nuw> : i16 to i8
  return %byte : i8
}
