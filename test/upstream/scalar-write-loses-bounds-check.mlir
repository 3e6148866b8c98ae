// A transfer_write of one lane, which does nothing past the end, becomes an unguarded store.

// RUN: %confirm --test-scalar-vector-transfer-lowering %s

func.func @scalar_write_loses_bounds_check(%cells: memref<2xi32>, %v: vector<1xi32>, %at: index) {
  vector.transfer_write %v, %cells[%at] : vector<1xi32>, memref<2xi32>
  return
}
