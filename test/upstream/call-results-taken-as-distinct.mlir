// Two results of a call share one buffer, and an update of the first in place changes the second.

// RUN: %replay --one-shot-bufferize=bufferize-function-boundaries %s | FileCheck %s
// The right value is 0.
// CHECK: target: result #1 = 1

func.func private @twice(%x: i32) -> (tensor<1xi32>, tensor<1xi32>) {
  %t = tensor.from_elements %x : tensor<1xi32>
  return %t, %t : tensor<1xi32>, tensor<1xi32>
}

func.func @call_results_taken_as_distinct(%old: i32, %new: i32) -> (tensor<1xi32>, i32) {
  %c0 = arith.constant 0 : index
  %first, %second = call @twice(%old) : (i32) -> (tensor<1xi32>, tensor<1xi32>)
  %updated = tensor.insert %new into %first[%c0] : tensor<1xi32>
  %kept = tensor.extract %second[%c0] : tensor<1xi32>
  return %updated, %kept : tensor<1xi32>, i32
}
