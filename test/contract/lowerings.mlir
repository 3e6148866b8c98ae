// Right lowerings on which hec must raise no alarm, although a run of its own can differ.

// RUN: hec opt %s --hec-timeout=3 --convert-math-to-funcs --lower-affine 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='not equivalent'
// CHECK: call @__mlir_math_fpowi_f32_i32
// CHECK: call @__mlir_math_ipowi_i32
// CHECK: arith.floordivsi

// Repeated products are less accurate than a library's power.
func.func @float_power(%x: f32, %n: i32) -> f32 {
  %y = math.fpowi %x, %n : f32, i32
  return %y : f32
}

// The lowering divides by zero for zero to a negative power.
func.func @integer_power(%x: i32, %n: i32) -> i32 {
  %y = math.ipowi %x, %n : i32
  return %y : i32
}

// The lowering multiplies the basis out.
func.func @split(%at: index, %planes: index, %rows: index, %columns: index) -> (index, index, index) {
  %part:3 = affine.delinearize_index %at into (%planes, %rows, %columns) : index, index, index
  return %part#0, %part#1, %part#2 : index, index, index
}
