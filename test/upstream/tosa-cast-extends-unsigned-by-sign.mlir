// A cast from ui8 becomes extsi, so 200 gives -56. The folder gives 200.

// RUN: %refute --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s
// RUN: mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s \
// RUN:   | mlir-opt --symbol-privatize=exclude=main --inline | %execute | FileCheck %s
// The right value is 200.
// CHECK: -56

func.func @widen(%bytes: tensor<1xui8>) -> tensor<1xi32> {
  %0 = tosa.cast %bytes : (tensor<1xui8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %signless = arith.constant dense<200> : tensor<1xi8>
  %bytes = builtin.unrealized_conversion_cast %signless : tensor<1xi8> to tensor<1xui8>
  %wide = call @widen(%bytes) : (tensor<1xui8>) -> tensor<1xi32>
  %x = tensor.extract %wide[%c0] : tensor<1xi32>
  vector.print %x : i32
  return
}
