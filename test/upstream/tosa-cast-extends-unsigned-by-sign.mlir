// A cast from ui8 becomes extsi, so 200 gives -56. The folder gives 200.

// RUN: %refute --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' %s

func.func @widen(%bytes: tensor<1xui8>) -> tensor<1xi32> {
  %0 = tosa.cast %bytes : (tensor<1xui8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
