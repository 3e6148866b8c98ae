// The expansion of ctlz halves the width at each step, which miscounts unless it is a power of two.

// RUN: %confirm --math-expand-ops %s

func.func @leading_zeros(%x: i24) -> i24 {
  %count = math.ctlz %x : i24
  return %count : i24
}
