// A call that writes through a memref.cast moves ahead of the producer loop.

// RUN: %confirm --affine-loop-fusion='mode=producer maximal' %s

func.func @fusion_crosses_call_on_cast(%in: memref<6xi32>, %tmp: memref<6xi32>, %out: memref<6xi32>) {
  affine.for %i = 0 to 6 {
    %v = affine.load %in[%i] : memref<6xi32>
    affine.store %v, %tmp[%i] : memref<6xi32>
  }
  %any = memref.cast %tmp : memref<6xi32> to memref<?xi32>
  func.call @clear_third(%any) : (memref<?xi32>) -> ()
  affine.for %i = 0 to 6 {
    %v = affine.load %tmp[%i] : memref<6xi32>
    affine.store %v, %out[%i] : memref<6xi32>
  }
  return
}
func.func private @clear_third(%m: memref<?xi32>) {
  %c0 = arith.constant 0 : i32
  affine.store %c0, %m[2] : memref<?xi32>
  return
}
