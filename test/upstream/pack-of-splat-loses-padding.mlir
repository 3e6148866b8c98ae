// A pack of a splat is folded to the splat, although its padding value is not constant.

// RUN: %confirm --canonicalize %s

func.func @padded(%pad: i32) -> tensor<1x4xi32> {
  %splat = arith.constant dense<7> : tensor<3xi32>
  %empty = tensor.empty() : tensor<1x4xi32>
  %r = linalg.pack %splat padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [4]
      into %empty : tensor<3xi32> -> tensor<1x4xi32>
  return %r : tensor<1x4xi32>
}
