// A clone is replaced by its operand, although a branch frees that before the clone is read.

// RUN: %confirm --canonicalize %s

func.func @clone_erased_past_nested_dealloc(%x: i32, %free: i1) {
  %original = memref.alloc() : memref<i32>
  memref.store %x, %original[] : memref<i32>
  %copy = bufferization.clone %original : memref<i32> to memref<i32>
  scf.if %free {
    memref.dealloc %original : memref<i32>
  }
  %r = memref.load %copy[] : memref<i32>
  vector.print %r : i32
  memref.dealloc %copy : memref<i32>
  return
}
