// The expansion of truncf to f4E2M1FN rounds 1.25 up to 1.5. The folder rounds to even, which is 1.0.

// RUN: %refute --arith-expand=include-f4e2m1 %s
// RUN: mlir-opt --arith-expand=include-f4e2m1 %s | %execute | FileCheck %s
// The right value is 2, the bits of 1.0.
// CHECK: {{^3$}}

func.func @narrow(%x: f32) -> f4E2M1FN {
  %0 = arith.truncf %x : f32 to f4E2M1FN
  return %0 : f4E2M1FN
}

func.func @main() {
  %x = arith.constant 1.25 : f32
  %narrow = call @narrow(%x) : (f32) -> f4E2M1FN
  %bits = arith.bitcast %narrow : f4E2M1FN to i4
  vector.print %bits : i4
  return
}
