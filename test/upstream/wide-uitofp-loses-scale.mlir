// The factor 2^64 of the high half of a uitofp is computed in 64 bits.

// RUN: %confirm --arith-emulate-wide-int=widest-int-supported=64 %s

func.func @power(%is_large: i1) -> f64 {
  %zero = arith.constant 0 : i128
  %large = arith.constant 0x10000000000000000 : i128
  %x = arith.select %is_large, %large, %zero : i128
  %float = arith.uitofp %x : i128 to f64
  return %float : f64
}
