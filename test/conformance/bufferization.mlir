// RUN: %conform %s %t

func.func @alloc_tensor(%n: index, %a: i8) -> tensor<2x?xi8> {
  %0 = bufferization.alloc_tensor(%n) : tensor<2x?xi8>
  %1 = linalg.fill ins(%a : i8) outs(%0 : tensor<2x?xi8>) -> tensor<2x?xi8>
  return %1 : tensor<2x?xi8>
}

// The copy does not see a later store to the buffer of its original.
func.func @alloc_tensor_with_copy(%row: memref<3xi32>) -> tensor<3xi32> {
  %original = bufferization.to_tensor %row restrict : memref<3xi32> to tensor<3xi32>
  %copy = bufferization.alloc_tensor() copy(%original) : tensor<3xi32>
  %mark = arith.constant 99 : i32
  affine.store %mark, %row[1] : memref<3xi32>
  return %copy : tensor<3xi32>
}

// each FLAGS: restrict | restrict writable
func.func @to_tensor(%row: memref<?xi32>) -> i32 {
  %one = arith.constant 1 : index
  %0 = bufferization.to_tensor %row $FLAGS : memref<?xi32> to tensor<?xi32>
  %1 = tensor.extract %0[%one] : tensor<?xi32>
  return %1 : i32
}

// One-shot bufferization takes only a `to_tensor` with `restrict`.
// natively to_tensor %row: to_tensor %row restrict
func.func @update_leaves_the_buffer(%row: memref<3xi32>) -> tensor<3xi32> {
  %one = arith.constant 1 : index
  %mark = arith.constant 99 : i32
  %0 = bufferization.to_tensor %row : memref<3xi32> to tensor<3xi32>
  %1 = tensor.insert %mark into %0[%one] : tensor<3xi32>
  return %1 : tensor<3xi32>
}

// each FLAGS: {} | read_only
func.func @to_buffer(%t: tensor<?xi32>) -> i32 {
  %0 = bufferization.to_buffer %t $FLAGS : tensor<?xi32> to memref<?xi32>
  %1 = affine.load %0[2] : memref<?xi32>
  return %1 : i32
}

func.func @round_trip(%row: memref<3xi32>) -> memref<3xi32> {
  %0 = bufferization.to_tensor %row restrict : memref<3xi32> to tensor<3xi32>
  %1 = bufferization.to_buffer %0 read_only : tensor<3xi32> to memref<3xi32>
  return %1 : memref<3xi32>
}

func.func @clone(%grid: memref<2x?xi32>) -> memref<2x?xi32> {
  %0 = bufferization.clone %grid : memref<2x?xi32> to memref<2x?xi32>
  return %0 : memref<2x?xi32>
}

// each FLAGS: writable | restrict writable
// with %t: 3 | 2
// skips: 8 undefined
func.func @materialize_in_a_memref(%t: tensor<?xi32>, %row: memref<?xi32>) {
  bufferization.materialize_in_destination %t in $FLAGS %row : (tensor<?xi32>, memref<?xi32>) -> ()
  return
}

func.func @materialize_in_a_tensor(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = bufferization.materialize_in_destination %a in %b
      : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// A retained buffer is not freed, and is owned if one of its conditions holds.
func.func @dealloc(%x: i1, %y: i1, %z: i1) -> (i1, i1, i1) {
  %a = memref.alloc() : memref<i1>
  %b = memref.alloc() : memref<i1>
  %c = memref.alloc() : memref<i1>
  memref.store %z, %a[] : memref<i1>
  %owned:2 = bufferization.dealloc (%a, %b, %a : memref<i1>, memref<i1>, memref<i1>)
      if (%x, %y, %z) retain (%c, %a : memref<i1>, memref<i1>)
  %0 = memref.load %a[] : memref<i1>
  return %owned#0, %owned#1, %0 : i1, i1, i1
}
