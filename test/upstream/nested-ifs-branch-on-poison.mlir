// Two nested ifs become one on the andi of their conditions, which is poison if the inner one is,
// even where the outer is false.

// RUN: %refute --canonicalize %s

func.func @store_if_set(%bits: i8, %position: i8, %out: memref<i8>) {
  %width = arith.constant 8 : i8
  %in_range = arith.cmpi ult, %position, %width : i8
  %shifted = arith.shrui %bits, %position : i8
  %is_set = arith.trunci %shifted : i8 to i1
  scf.if %in_range {
    scf.if %is_set {
      memref.store %bits, %out[] : memref<i8>
    }
  }
  return
}
