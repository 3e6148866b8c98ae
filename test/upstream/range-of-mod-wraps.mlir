// The range of an affine mod is taken from the ends of the dividend's, although a multiple of the
// divisor lies between.

// RUN: %confirm --int-range-optimizations %s

func.func @is_small(%is_high: i1) -> i1 {
  %three = arith.constant 3 : index
  %low = arith.constant 7 : index
  %high = arith.constant 9 : index
  %x = arith.select %is_high, %high, %low : index
  %rest = affine.apply affine_map<()[x] -> (x mod 8)>()[%x]
  %small = arith.cmpi ult, %rest, %three : index
  return %small : i1
}
