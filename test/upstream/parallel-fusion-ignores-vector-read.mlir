// The dependence check does not see vector.load, so the second loop sums a half-written buffer.

// RUN: %confirm --scf-parallel-loop-fusion %s

func.func @parallel_fusion_ignores_vector_read(%out: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %mark = arith.constant 100 : i32
  %zeros = arith.constant dense<0> : vector<4xi32>
  %buf = memref.alloc() : memref<4xi32>
  vector.store %zeros, %buf[%c0] : memref<4xi32>, vector<4xi32>
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    memref.store %mark, %buf[%i] : memref<4xi32>
  }
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %all = vector.load %buf[%c0] : memref<4xi32>, vector<4xi32>
    %sum = vector.reduction <add>, %all : vector<4xi32> into i32
    memref.store %sum, %out[%i] : memref<4xi32>
  }
  %first = memref.load %out[%c0] : memref<4xi32>
  vector.print %first : i32
  return
}
