// A linalg.copy over a fill is rebuilt without its unsigned cast, so 255 gives -1.

// RUN: %confirm --canonicalize %s

func.func @rebuilt_copy_loses_unsigned_cast(%bytes: tensor<2xi8>, %out: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %filled = linalg.fill ins(%x : i32) outs(%out : tensor<2xi32>) -> tensor<2xi32>
  %r = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes : tensor<2xi8>) outs(%filled : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
