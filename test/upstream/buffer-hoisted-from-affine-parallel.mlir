// A scratch buffer is hoisted out of an affine.parallel, whose iterations then race on it.

// RUN: %refute --buffer-loop-hoisting %s

func.func @buffer_hoisted_from_affine_parallel(%out: memref<2xindex>) {
  affine.parallel (%i) = (0) to (2) {
    %scratch = memref.alloca() : memref<index>
    memref.store %i, %scratch[] : memref<index>
    %x = memref.load %scratch[] : memref<index>
    memref.store %x, %out[%i] : memref<2xindex>
  }
  return
}
