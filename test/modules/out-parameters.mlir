// An out-parameter has the sizes of its result, so no other is a counterexample.

// RUN: hec opt %s -o /dev/null --buffer-results-to-out-params='hoist-dynamic-allocs modify-public-functions'

func.func private @may_not_return()

func.func @filled(%x: i32, %n: index) -> memref<?xi32> {
  %a = memref.alloc(%n) : memref<?xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<?xi32>)
  func.call @may_not_return() : () -> ()
  return %a : memref<?xi32>
}
