// Only views count as aliases, so a write is forwarded past a store through an arith.select of its buffer.

// RUN: %confirm --test-vector-transferop-opt %s

func.func @transfer_forwarding_misses_select(%v: vector<2xi32>, %x: i32, %first: i1) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %a = memref.alloca() : memref<2xi32>
  %b = memref.alloca() : memref<2xi32>
  %either = arith.select %first, %a, %b : memref<2xi32>
  vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<2xi32>, memref<2xi32>
  memref.store %x, %either[%c0] : memref<2xi32>
  %r = vector.transfer_read %a[%c0], %x {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  return %r : vector<2xi32>
}
