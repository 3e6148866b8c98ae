// A broadcast is moved behind a loop that may run zero times, and then overwrites the initial value.

// RUN: %confirm --transform-interpreter %s

func.func @broadcast_hoisted_from_empty_loop(%start: vector<2x2xi32>, %n: index) -> vector<2x2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%rows = %start) -> vector<2x2xi32> {
    %row = vector.extract %rows[0] : vector<2xi32> from vector<2x2xi32>
    %doubled = arith.addi %row, %row : vector<2xi32>
    %next = vector.broadcast %doubled : vector<2xi32> to vector<2x2xi32>
    scf.yield %next : vector<2x2xi32>
  }
  return %r : vector<2x2xi32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.structured.hoist_redundant_vector_broadcasts %op : (!op) -> !op
    transform.yield
  }
}
