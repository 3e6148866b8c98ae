// Stores are checked against loads but not against stores, so the first loop overwrites the second.

// RUN: %confirm --scf-parallel-loop-fusion %s

func.func @overwrite(%out: memref<2xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    memref.store %c1, %out[%i] : memref<2xindex>
  }
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %mirrored = arith.subi %c1, %i : index
    memref.store %c2, %out[%mirrored] : memref<2xindex>
  }
  %last = memref.load %out[%c1] : memref<2xindex>
  vector.print %last : index
  return
}
