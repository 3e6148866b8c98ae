// The bounds of a clamp on ui8 are extended by their sign, so 250 becomes 0.

// RUN: %refute --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s
// RUN: mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s \
// RUN:   | mlir-opt --symbol-privatize=exclude=main --inline | %execute | FileCheck %s
// The right value is 200.
// CHECK: {{^0$}}

func.func @limit(%bytes: tensor<1xui8>) -> tensor<1xui8> {
  %0 = tosa.clamp %bytes {min_val = 100 : ui8, max_val = 250 : ui8} : (tensor<1xui8>) -> tensor<1xui8>
  return %0 : tensor<1xui8>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %signless = arith.constant dense<200> : tensor<1xi8>
  %bytes = builtin.unrealized_conversion_cast %signless : tensor<1xi8> to tensor<1xui8>
  %limited = call @limit(%bytes) : (tensor<1xui8>) -> tensor<1xui8>
  %back = builtin.unrealized_conversion_cast %limited : tensor<1xui8> to tensor<1xi8>
  %x = tensor.extract %back[%c0] : tensor<1xi8>
  vector.print %x : i8
  return
}
