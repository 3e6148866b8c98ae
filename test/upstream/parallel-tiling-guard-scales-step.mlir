// The tail guard multiplies an already stepped offset by the step again, so i=4 is skipped.

// RUN: %confirm --scf-parallel-loop-tiling='parallel-loop-tile-sizes=3 no-min-max-bounds=true' %s

func.func @parallel_tiling_guard_scales_step(%out: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %mark = arith.constant 100 : i32
  scf.parallel (%i) = (%c0) to (%c8) step (%c2) {
    memref.store %mark, %out[%i] : memref<8xi32>
  }
  return
}
