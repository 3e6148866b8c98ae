// A 4-lane store is deleted as dead because a 2-lane store starts at the same index.

// RUN: %confirm --affine-scalrep %s

func.func @scalrep_drops_wider_vector_store(%out: memref<8xi32>) {
  %wide = arith.constant dense<100> : vector<4xi32>
  %narrow = arith.constant dense<200> : vector<2xi32>
  affine.vector_store %wide, %out[0] : memref<8xi32>, vector<4xi32>
  affine.vector_store %narrow, %out[0] : memref<8xi32>, vector<2xi32>
  return
}
