// The sum of the squares of the first %n elements. Unrolled by MLIR 22, it runs a remainder loop
// for a negative %n, so that pass is right only under --hec-assume-nonnegative.
func.func @norm(%n: index, %x: memref<?xf64>) -> f64 {
  %zero = arith.constant 0.0 : f64
  %total = affine.for %i = 0 to %n iter_args(%sum = %zero) -> f64 {
    %element = affine.load %x[%i] : memref<?xf64>
    %square = arith.mulf %element, %element : f64
    %next = arith.addf %sum, %square : f64
    affine.yield %next : f64
  }
  return %total : f64
}
