// The while result is rebuilt one step short of the exit value.

// RUN: %confirm --test-scf-uplift-while-to-for %s

func.func @uplift_while_returns_last_iv(%from: index, %to: index) -> index {
  %c3 = arith.constant 3 : index
  %r = scf.while (%i = %from) : (index) -> index {
    %go = arith.cmpi slt, %i, %to : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%j: index):
    %next = arith.addi %j, %c3 : index
    scf.yield %next : index
  }
  return %r : index
}
