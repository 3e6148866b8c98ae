// Makes each time relative to the first. --affine-loop-fusion in MLIR 22 joins the two loops,
// although the second overwrites %times[0], which every iteration of the first reads.
func.func @rebase(%times: memref<4xi32>, %scratch: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %start = affine.load %times[0] : memref<4xi32>
    %time = affine.load %times[%i] : memref<4xi32>
    %elapsed = arith.subi %time, %start : i32
    affine.store %elapsed, %scratch[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %elapsed = affine.load %scratch[%i] : memref<4xi32>
    affine.store %elapsed, %times[%i] : memref<4xi32>
  }
  return
}
