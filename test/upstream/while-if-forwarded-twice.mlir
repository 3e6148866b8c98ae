// When an scf.if moves into the body of a while, a result that is forwarded twice gets the else
// value the second time.

// RUN: %confirm --canonicalize %s

func.func @last_tested() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %limit = arith.constant 9 : i32
  %results:3 = scf.while (%i = %zero) : (i32) -> (i32, i32, i32) {
    %more = arith.cmpi eq, %i, %zero : i32
    %next = scf.if %more -> i32 {
      %sum = arith.addi %i, %one : i32
      scf.yield %sum : i32
    } else {
      scf.yield %limit : i32
    }
    scf.condition(%more) %i, %next, %next : i32, i32, i32
  } do {
  ^bb0(%old: i32, %unused: i32, %again: i32):
    scf.yield %again : i32
  }
  return %results#0 : i32
}
