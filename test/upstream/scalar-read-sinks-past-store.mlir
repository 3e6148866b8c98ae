// A lane of a transfer_read is loaded where it is extracted, after a store to its cell.

// RUN: %confirm --test-scalar-vector-transfer-lowering %s

func.func @scalar_read_sinks_past_store(%cells: memref<2xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = vector.transfer_read %cells[%c0], %x {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  memref.store %x, %cells[%c1] : memref<2xi32>
  %r = vector.extract %v[1] : i32 from vector<2xi32>
  return %r : i32
}
