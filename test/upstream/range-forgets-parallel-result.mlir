// The result of an scf.parallel gets no range, so a block argument that may be it is folded to its other value.

// RUN: %confirm --int-range-optimizations %s

func.func @joined(%a: i8, %n: index, %c: i1) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i8
  %r = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%a) -> i8 {
    scf.reduce(%a : i8) {
    ^bb0(%x: i8, %y: i8):
      %s = arith.addi %x, %y : i8
      scf.reduce.return %s : i8
    }
  }
  cf.cond_br %c, ^join(%r : i8), ^join(%one : i8)
^join(%v: i8):
  return %v : i8
}
