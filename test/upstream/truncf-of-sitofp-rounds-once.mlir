// truncf of sitofp becomes one sitofp, which rounds once where the source rounds twice.

// RUN: %confirm --canonicalize %s

func.func @twice(%x: i64) -> f32 {
  %double = arith.sitofp %x : i64 to f64
  %single = arith.truncf %double : f64 to f32
  return %single : f32
}
