// The exact ops on complex numbers become ops on their parts, and tensors of them become loops.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --convert-complex-to-standard --canonicalize --linalg-generalize-named-ops \
// RUN:   --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops | FileCheck %s

// CHECK-NOT: {{complex.(add|sub|mul|neg|conj|eq)|tensor<|linalg\.}}

func.func @scalars(%z: complex<f32>, %w: complex<f32>) -> (complex<f32>, i1, f32) {
  %conjugate = complex.conj %z : complex<f32>
  %product = complex.mul %conjugate, %w fastmath<contract> : complex<f32>
  %negated = complex.neg %w : complex<f32>
  %difference = complex.sub %product, %negated : complex<f32>
  %same = complex.eq %z, %difference : complex<f32>
  %angle = complex.angle %product : complex<f32>
  return %difference, %same, %angle : complex<f32>, i1, f32
}

func.func @matmul(%a: tensor<?x8xcomplex<f32>>, %b: tensor<8x4xcomplex<f32>>,
                  %c: tensor<?x4xcomplex<f32>>) -> tensor<?x4xcomplex<f32>> {
  %0 = linalg.generic {iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>]}
      ins(%a, %b : tensor<?x8xcomplex<f32>>, tensor<8x4xcomplex<f32>>) outs(%c : tensor<?x4xcomplex<f32>>) {
  ^bb0(%x: complex<f32>, %y: complex<f32>, %sum: complex<f32>):
    %product = complex.mul %x, %y : complex<f32>
    %next = complex.add %sum, %product : complex<f32>
    linalg.yield %next : complex<f32>
  } -> tensor<?x4xcomplex<f32>>
  return %0 : tensor<?x4xcomplex<f32>>
}

func.func @slices(%row: tensor<8xcomplex<f64>>, %z: complex<f64>) -> tensor<8xcomplex<f64>> {
  %one = arith.constant 1 : index
  %odd = tensor.extract_slice %row[1] [4] [2] : tensor<8xcomplex<f64>> to tensor<4xcomplex<f64>>
  %changed = tensor.insert %z into %odd[%one] : tensor<4xcomplex<f64>>
  %0 = tensor.insert_slice %changed into %row[0] [4] [1] : tensor<4xcomplex<f64>> into tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}
