// The tail guard compares unsigned, so iterations -2 and -1 are skipped.

// RUN: %confirm --scf-parallel-loop-tiling='parallel-loop-tile-sizes=4 no-min-max-bounds=true' %s

func.func @parallel_tiling_unsigned_guard(%out: memref<5xi32>) {
  %lo = arith.constant -2 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %mark = arith.constant 100 : i32
  scf.parallel (%i) = (%lo) to (%c3) step (%c1) {
    %at = arith.addi %i, %c2 : index
    memref.store %mark, %out[%at] : memref<5xi32>
  }
  return
}
