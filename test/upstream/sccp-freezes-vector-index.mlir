// A speculative fold leaves the first iteration's index in vector.extract; returns 2 for 532.

// RUN: %confirm --sccp %s

func.func @sccp_freezes_vector_index() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %table = arith.constant dense<[2, 30, 500]> : vector<3xi32>
  cf.br ^loop(%c0, %zero : index, i32)
^loop(%i: index, %acc: i32):
  %v = vector.extract %table[%i] : i32 from vector<3xi32>
  %sum = arith.addi %acc, %v : i32
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %next, %c3 : index
  cf.cond_br %more, ^loop(%next, %sum : index, i32), ^done
^done:
  return %sum : i32
}
