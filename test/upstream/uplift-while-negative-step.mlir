// A while with a negative step becomes a for, whose step must be positive.

// RUN: %refute --test-scf-uplift-while-to-for %s

func.func @count_down(%from: i8, %out: memref<i8>) {
  %limit = arith.constant 5 : i8
  %step = arith.constant -100 : i8
  %last = scf.while (%i = %from) : (i8) -> i8 {
    %more = arith.cmpi slt, %i, %limit : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%i: i8):
    memref.store %i, %out[] : memref<i8>
    %next = arith.addi %i, %step : i8
    scf.yield %next : i8
  }
  return
}
