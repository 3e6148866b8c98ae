// The value of a switch is cast to index, so an i128 of 2^64 takes case 0.

// RUN: %confirm --lift-cf-to-scf %s

func.func @choose(%key: i128, %x: i32, %y: i32) -> i32 {
  cf.switch %key : i128, [default: ^other, 0: ^zero]
^zero:
  return %x : i32
^other:
  return %y : i32
}
