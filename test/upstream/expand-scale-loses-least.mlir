// The expansion of extf gives 0.0 for the least f8E8M0FNU, which is 2^-127.

// RUN: %refute --arith-expand=include-f8e8m0 %s
// RUN: mlir-opt --arith-expand=include-f8e8m0 %s | %execute | FileCheck %s
// The right value is 5.87747e-39.
// CHECK: {{^0$}}

func.func @scale(%x: f8E8M0FNU) -> f32 {
  %0 = arith.extf %x : f8E8M0FNU to f32
  return %0 : f32
}

func.func @main() {
  %least = arith.constant 0x00 : f8E8M0FNU
  %wide = call @scale(%least) : (f8E8M0FNU) -> f32
  vector.print %wide : f32
  return
}
