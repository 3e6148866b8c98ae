// RUN: %conform %s %t --first=convert-complex-to-standard

// each OP: add | sub | mul
// each FLAGS: none | nnan
// with %a, %c: -0.0 | 2.5 | inf
// with %b, %d: 0.0 | -0.3
// skips: 25 open | 19 poison
func.func @exact(%a: f32, %b: f32, %c: f32, %d: f32) -> (f32, f32) {
  %z = complex.create %a, %b : complex<f32>
  %w = complex.create %c, %d : complex<f32>
  %0 = complex.$OP %z, %w fastmath<$FLAGS> : complex<f32>
  %re = complex.re %0 : complex<f32>
  %im = complex.im %0 : complex<f32>
  return %re, %im : f32, f32
}

// each OP: neg | conj
// each FLAGS: none | nnan
// with %a, %b: -0.0 | 2.5 | nan
// skips: 10 poison
func.func @signs(%a: f64, %b: f64) -> (f64, f64) {
  %z = complex.create %a, %b : complex<f64>
  %0 = complex.$OP %z fastmath<$FLAGS> : complex<f64>
  %re = complex.re %0 fastmath<$FLAGS> : complex<f64>
  %im = complex.im %0 fastmath<$FLAGS> : complex<f64>
  return %re, %im : f64, f64
}

// each OP: eq | neq
// with %a, %b: -0.0 | 2.5 | nan
func.func @compare(%a: f32, %b: f32) -> i1 {
  %z = complex.create %a, %b : complex<f32>
  %w = complex.constant [0.0 : f32, 2.5 : f32] : complex<f32>
  %0 = complex.$OP %z, %w : complex<f32>
  return %0 : i1
}

// each OP: abs | angle
// each FLAGS: none | contract
// with %a, %b: 0.5 | -2.0
func.func @to_a_float(%a: f32, %b: f32) -> f32 {
  %z = complex.create %a, %b : complex<f32>
  %0 = complex.$OP %z fastmath<$FLAGS> : complex<f32>
  return %0 : f32
}

// One number in each quadrant.
// each OP: sign | sqrt | rsqrt | exp | expm1 | log | log1p | sin | cos | tan | tanh
// each FLAGS: none | contract
// with %a: 0.5 | -2.0
// with %b: 0.7 | -1.2
func.func @function(%a: f32, %b: f32) -> (f32, f32) {
  %z = complex.create %a, %b : complex<f32>
  %0 = complex.$OP %z fastmath<$FLAGS> : complex<f32>
  %re = complex.re %0 : complex<f32>
  %im = complex.im %0 : complex<f32>
  return %re, %im : f32, f32
}

// each OP: div | pow | atan2
// each FLAGS: none | contract
// with %a: 0.5 | -2.0
// with %b: 0.7 | -1.2
func.func @function_of_two(%a: f32, %b: f32) -> (f32, f32) {
  %z = complex.create %a, %b : complex<f32>
  %w = complex.constant [1.5 : f32, -0.25 : f32] : complex<f32>
  %0 = complex.$OP %z, %w fastmath<$FLAGS> : complex<f32>
  %re = complex.re %0 : complex<f32>
  %im = complex.im %0 : complex<f32>
  return %re, %im : f32, f32
}

// each FLAGS: none | contract
// with %n: -2 | 0 | 3
func.func @powi(%n: i32) -> (f32, f32) {
  %z = complex.constant [-0.5 : f32, 1.25 : f32] : complex<f32>
  %0 = complex.powi %z, %n fastmath<$FLAGS> : complex<f32>, i32
  %re = complex.re %0 : complex<f32>
  %im = complex.im %0 : complex<f32>
  return %re, %im : f32, f32
}

// with %i: 0 | 1 | 2 | 3
func.func @in_tensors(%i: index, %first: i1) -> (f32, f32) {
  %grid = arith.constant dense<[[(1.0, 2.0), (3.0, 4.0)], [(5.0, 6.0), (7.0, 8.0)]]>
      : tensor<2x2xcomplex<f32>>
  %same = arith.constant dense<(0.5, -0.25)> : tensor<4xcomplex<f32>>
  %row = tensor.collapse_shape %grid [[0, 1]] : tensor<2x2xcomplex<f32>> into tensor<4xcomplex<f32>>
  %empty = tensor.empty() : tensor<4xcomplex<f32>>
  %sums = linalg.add ins(%row, %same : tensor<4xcomplex<f32>>, tensor<4xcomplex<f32>>)
      outs(%empty : tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  %odd = tensor.extract_slice %row[1] [2] [2] : tensor<4xcomplex<f32>> to tensor<2xcomplex<f32>>
  %mixed = tensor.insert_slice %odd into %sums[0] [2] [1]
      : tensor<2xcomplex<f32>> into tensor<4xcomplex<f32>>
  %z = tensor.extract %mixed[%i] : tensor<4xcomplex<f32>>
  %w = tensor.extract %row[%i] : tensor<4xcomplex<f32>>
  %0 = arith.select %first, %z, %w : complex<f32>
  %re = complex.re %0 : complex<f32>
  %im = complex.im %0 : complex<f32>
  return %re, %im : f32, f32
}

// with %i: 0 | 1
func.func @in_memrefs(%i: index) -> (f32, f32) {
  %grid = arith.constant dense<[[(1.0, 2.0), (3.0, 4.0)], [(5.0, 6.0), (7.0, 8.0)]]>
      : tensor<2x2xcomplex<f32>>
  %buffer = bufferization.to_buffer %grid read_only : tensor<2x2xcomplex<f32>> to memref<2x2xcomplex<f32>>
  %row = memref.collapse_shape %buffer [[0, 1]] : memref<2x2xcomplex<f32>> into memref<4xcomplex<f32>>
  %odd = memref.subview %row[1] [2] [2]
      : memref<4xcomplex<f32>> to memref<2xcomplex<f32>, strided<[2], offset: 1>>
  %any = memref.cast %odd
      : memref<2xcomplex<f32>, strided<[2], offset: 1>> to memref<?xcomplex<f32>, strided<[2], offset: ?>>
  %z = memref.load %any[%i] : memref<?xcomplex<f32>, strided<[2], offset: ?>>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  return %re, %im : f32, f32
}
