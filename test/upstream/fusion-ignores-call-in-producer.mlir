// The producer loop calls a function that edits tmp[0]; the fused consumer reads it after one call,
// not six.

// RUN: %confirm --affine-loop-fusion='mode=producer maximal' %s

func.func @fusion_ignores_call_in_producer(%in: memref<6xi32>, %tmp: memref<6xi32>, %out: memref<6xi32>) {
  affine.for %i = 0 to 6 {
    %v = affine.load %in[%i] : memref<6xi32>
    affine.store %v, %tmp[%i] : memref<6xi32>
    func.call @bump_first(%tmp) : (memref<6xi32>) -> ()
  }
  affine.for %i = 0 to 6 {
    %v = affine.load %tmp[%i] : memref<6xi32>
    affine.store %v, %out[%i] : memref<6xi32>
  }
  return
}
func.func private @bump_first(%m: memref<6xi32>) {
  %c1 = arith.constant 1 : i32
  %v = affine.load %m[0] : memref<6xi32>
  %w = arith.addi %v, %c1 : i32
  affine.store %w, %m[0] : memref<6xi32>
  return
}
