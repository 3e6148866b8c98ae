// A clamp between the infinities is removed, although with nan_mode IGNORE it replaces a NaN.

// RUN: %confirm --canonicalize %s

func.func @replace_nan(%x: tensor<1xf32>) -> tensor<1xf32> {
  %0 = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE}
      : (tensor<1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
