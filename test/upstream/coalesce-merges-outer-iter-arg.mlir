// The inner body reads the outer iter_arg; coalescing merges it with the inner one.

// RUN: %confirm --affine-loop-coalescing %s

func.func @coalesce_merges_outer_iter_arg(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%base = %x) -> (i32) {
    %p = scf.for %j = %c0 to %c3 step %c1 iter_args(%power = %base) -> (i32) {
      %next = arith.muli %power, %base : i32
      scf.yield %next : i32
    }
    scf.yield %p : i32
  }
  return %r : i32
}
