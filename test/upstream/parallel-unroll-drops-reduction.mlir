// Only one copy of the body feeds the reduction.

// RUN: %confirm --test-parallel-loop-unrolling=unroll-factors=2 %s

func.func @sum(%a: memref<4xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %total = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%start) -> i32 {
    %v = memref.load %a[%i] : memref<4xi32>
    scf.reduce(%v : i32) {
    ^bb0(%x: i32, %y: i32):
      %sum = arith.addi %x, %y : i32
      scf.reduce.return %sum : i32
    }
  }
  return %total : i32
}
