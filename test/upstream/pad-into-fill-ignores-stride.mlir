// A pad that is inserted into a fill is dropped, and its low amount is added to the offset without the stride.

// RUN: %confirm --canonicalize %s

func.func @pad_into_fill_ignores_stride(%one: tensor<1xi32>, %out: tensor<5xi32>, %x: i32) -> tensor<5xi32> {
  %filled = linalg.fill ins(%x : i32) outs(%out : tensor<5xi32>) -> tensor<5xi32>
  %padded = tensor.pad %one low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<1xi32> to tensor<3xi32>
  %r = tensor.insert_slice %padded into %filled[0] [3] [2] : tensor<3xi32> into tensor<5xi32>
  return %r : tensor<5xi32>
}
