// The result of a call is updated in place, although the callee returns a constant global.

// RUN: %refute --one-shot-bufferize=bufferize-function-boundaries %s
// RUN: mlir-opt --one-shot-bufferize=bufferize-function-boundaries %s \
// RUN:   | mlir-opt --test-lower-to-llvm \
// RUN:   | env LLVM_DISABLE_SYMBOLIZATION=1 %exit 139 mlir-runner -entry-point-result=i32
// The store is a segmentation fault.

func.func private @table() -> tensor<1xi32> {
  %t = arith.constant dense<3> : tensor<1xi32>
  return %t : tensor<1xi32>
}

func.func @call_result_taken_as_writable(%x: i32) -> tensor<1xi32> {
  %c0 = arith.constant 0 : index
  %t = call @table() : () -> tensor<1xi32>
  %r = tensor.insert %x into %t[%c0] : tensor<1xi32>
  return %r : tensor<1xi32>
}

func.func @main() -> i32 {
  %seven = arith.constant 7 : i32
  %all = call @call_result_taken_as_writable(%seven) : (i32) -> tensor<1xi32>
  %c0 = arith.constant 0 : index
  %r = tensor.extract %all[%c0] : tensor<1xi32>
  return %r : i32
}
