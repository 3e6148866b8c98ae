// The operand of isnormal is extended to f32, where a subnormal f16 is normal.

// RUN: %refute --math-extend-to-supported-types %s

func.func @is_normal(%x: f16) -> i1 {
  %normal = math.isnormal %x : f16
  return %normal : i1
}
