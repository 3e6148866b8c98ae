// Products, convolutions and poolings. The inputs are narrower than the output, so each op casts.

// RUN: %conform %s %t

#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
#bmk = affine_map<(b, m, n, k) -> (b, m, k)>
#bkm = affine_map<(b, m, n, k) -> (b, k, m)>
#bkn = affine_map<(b, m, n, k) -> (b, k, n)>
#bmn = affine_map<(b, m, n, k) -> (b, m, n)>
#each_mn = affine_map<(b, m, n, k) -> (m, n)>

// each OP, A, B, C: matvec, 2x3, 3, 2 |
//   vecmat, 3, 3x2, 2 |
//   batch_matvec, 2x2x3, 2x3, 2x2 |
//   batch_vecmat, 2x3, 2x3x2, 2x2 |
//   mmt4d, 1x2x2x1, 2x2x1x1, 1x2x2x1 |
//   batch_mmt4d, 2x1x1x2x2, 2x1x1x1x2, 2x1x1x2x1 |
//   conv_1d, 4, 2, 3 |
//   conv_2d, 3x3, 2x2, 2x2 |
//   conv_3d, 2x2x3, 1x2x2, 2x1x2
func.func @product(%a: memref<${A}xi8>, %b: memref<${B}xi8>, %c: memref<${C}xi32>) {
  linalg.$OP ins(%a, %b : memref<${A}xi8>, memref<${B}xi8>) outs(%c : memref<${C}xi32>)
  return
}

func.func @dot(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<f32>) {
  linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<f32>)
  return
}

// each OP, MAPS, A, B, C: matmul, [#mk, #kn, #mn], 2x3, 3x2, 2x2 |
//   matmul, [#km, #kn, #mn], 3x2, 3x2, 2x2 |
//   contract, [#mk, #kn, #mn], 2x3, 3x2, 2x2 |
//   contract, [#bkm, #bkn, #bmn], 2x2x1, 2x2x3, 2x1x3 |
//   batch_matmul, [#bmk, #bkn, #bmn], 2x1x2, 2x2x3, 2x1x3 |
//   batch_matmul, [#bkm, #bkn, #bmn], 2x2x1, 2x2x3, 2x1x3 |
//   batch_reduce_matmul, [#bmk, #bkn, #each_mn], 2x1x2, 2x2x3, 1x3 |
//   batch_reduce_matmul, [#bkm, #bkn, #each_mn], 2x2x1, 2x2x3, 1x3
// each CAST: cast_signed | cast_unsigned
func.func @product_with_maps(%a: memref<${A}xi8>, %b: memref<${B}xi8>, %c: memref<${C}xi32>) {
  linalg.$OP indexing_maps = $MAPS {cast = #linalg.type_fn<$CAST>}
      ins(%a, %b : memref<${A}xi8>, memref<${B}xi8>) outs(%c : memref<${C}xi32>)
  return
}

// each OP, A, B, C: quantized_matmul, 2x3, 3x2, 2x2 | quantized_batch_matmul, 2x1x2, 2x2x3, 2x1x3
func.func @quantized_product(%a: memref<${A}xi8>, %b: memref<${B}xi8>, %c: memref<${C}xi32>) {
  %x = arith.constant 3 : i32
  %y = arith.constant -5 : i32
  linalg.$OP ins(%a, %b, %x, %y : memref<${A}xi8>, memref<${B}xi8>, i32, i32)
      outs(%c : memref<${C}xi32>)
  return
}

// each OP, RANK, A, B, C: conv_1d_ncw_fcw, 1, 1x2x4, 1x2x2, 1x1x2 |
//   conv_1d_nwc_wcf, 1, 1x4x2, 2x2x1, 1x2x1 |
//   conv_2d_nchw_fchw, 2, 1x2x3x4, 1x2x2x2, 1x1x1x2 |
//   conv_2d_ngchw_fgchw, 2, 1x2x1x3x4, 1x2x1x2x2, 1x2x1x1x2 |
//   conv_2d_ngchw_gfchw, 2, 1x2x1x3x4, 2x1x1x2x2, 1x2x1x1x2 |
//   conv_2d_nhwc_fhwc, 2, 1x3x4x2, 1x2x2x2, 1x1x2x1 |
//   conv_2d_nhwc_hwcf, 2, 1x3x4x2, 2x2x2x1, 1x1x2x1 |
//   conv_2d_nhwgc_gfhwc, 2, 1x3x4x2x1, 2x1x2x2x1, 1x1x2x2x1 |
//   conv_3d_ncdhw_fcdhw, 3, 1x1x3x3x4, 1x1x1x2x2, 1x1x2x1x2 |
//   conv_3d_ndhwc_dhwcf, 3, 1x3x3x4x1, 1x2x2x1x1, 1x2x1x2x1 |
//   depthwise_conv_1d_ncw_cw, 1, 1x2x4, 2x2, 1x2x2 |
//   depthwise_conv_1d_nwc_wc, 1, 1x4x2, 2x2, 1x2x2 |
//   depthwise_conv_1d_nwc_wcm, 1, 1x4x2, 2x2x2, 1x2x2x2 |
//   depthwise_conv_2d_nchw_chw, 2, 1x2x3x4, 2x2x2, 1x2x1x2 |
//   depthwise_conv_2d_nhwc_hwc, 2, 1x3x4x2, 2x2x2, 1x1x2x2 |
//   depthwise_conv_2d_nhwc_hwcm, 2, 1x3x4x2, 2x2x2x2, 1x1x2x2x2 |
//   depthwise_conv_3d_ncdhw_cdhw, 3, 1x1x3x3x4, 1x1x2x2, 1x1x2x1x2 |
//   depthwise_conv_3d_ndhwc_dhwc, 3, 1x3x3x4x1, 1x2x2x1, 1x2x1x2x1 |
//   depthwise_conv_3d_ndhwc_dhwcm, 3, 1x3x3x4x1, 1x2x2x1x2, 1x2x1x2x1x2 |
//   pooling_nchw_max, 2, 1x2x3x4, 2x2, 1x2x1x2 |
//   pooling_nchw_sum, 2, 1x2x3x4, 2x2, 1x2x1x2 |
//   pooling_ncw_max, 1, 1x2x4, 2, 1x2x2 |
//   pooling_ncw_sum, 1, 1x2x4, 2, 1x2x2 |
//   pooling_ndhwc_max, 3, 1x3x3x4x1, 1x2x2, 1x2x1x2x1 |
//   pooling_ndhwc_min, 3, 1x3x3x4x1, 1x2x2, 1x2x1x2x1 |
//   pooling_ndhwc_sum, 3, 1x3x3x4x1, 1x2x2, 1x2x1x2x1 |
//   pooling_nhwc_max, 2, 1x3x4x2, 2x2, 1x1x2x2 |
//   pooling_nhwc_max_unsigned, 2, 1x3x4x2, 2x2, 1x1x2x2 |
//   pooling_nhwc_min, 2, 1x3x4x2, 2x2, 1x1x2x2 |
//   pooling_nhwc_min_unsigned, 2, 1x3x4x2, 2x2, 1x1x2x2 |
//   pooling_nhwc_sum, 2, 1x3x4x2, 2x2, 1x1x2x2 |
//   pooling_nwc_max, 1, 1x4x2, 2, 1x2x2 |
//   pooling_nwc_max_unsigned, 1, 1x4x2, 2, 1x2x2 |
//   pooling_nwc_min, 1, 1x4x2, 2, 1x2x2 |
//   pooling_nwc_min_unsigned, 1, 1x4x2, 2, 1x2x2 |
//   pooling_nwc_sum, 1, 1x4x2, 2, 1x2x2
// each STRIDES, DILATIONS: 2, 1 | 1, 2
func.func @window(%a: memref<${A}xi8>, %b: memref<${B}xi8>, %c: memref<${C}xi32>) {
  linalg.$OP {strides = dense<$STRIDES> : tensor<${RANK}xi64>,
              dilations = dense<$DILATIONS> : tensor<${RANK}xi64>}
      ins(%a, %b : memref<${A}xi8>, memref<${B}xi8>) outs(%c : memref<${C}xi32>)
  return
}

// each OP, RANK, A, B, C: conv_2d_nchw_fchw_q, 2, 1x2x3x4, 1x2x2x2, 1x1x1x2 |
//   conv_2d_ngchw_gfchw_q, 2, 1x2x1x3x4, 2x1x1x2x2, 1x2x1x1x2 |
//   conv_2d_nhwc_fhwc_q, 2, 1x3x4x2, 1x2x2x2, 1x1x2x1 |
//   conv_2d_nhwc_hwcf_q, 2, 1x3x4x2, 2x2x2x1, 1x1x2x1 |
//   conv_2d_nhwgc_gfhwc_q, 2, 1x3x4x2x1, 2x1x2x2x1, 1x1x2x2x1 |
//   conv_3d_ndhwc_dhwcf_q, 3, 1x3x3x4x1, 1x2x2x1x1, 1x2x1x2x1 |
//   depthwise_conv_2d_nhwc_hwc_q, 2, 1x3x4x2, 2x2x2, 1x1x2x2 |
//   depthwise_conv_2d_nhwc_hwcm_q, 2, 1x3x4x2, 2x2x2x2, 1x1x2x2x2
// each STRIDES, DILATIONS: 2, 1 | 1, 2
func.func @quantized_window(%a: memref<${A}xi8>, %b: memref<${B}xi8>, %c: memref<${C}xi32>) {
  %x = arith.constant 3 : i32
  %y = arith.constant -5 : i32
  linalg.$OP {strides = dense<$STRIDES> : tensor<${RANK}xi64>,
              dilations = dense<$DILATIONS> : tensor<${RANK}xi64>}
      ins(%a, %b, %x, %y : memref<${A}xi8>, memref<${B}xi8>, i32, i32) outs(%c : memref<${C}xi32>)
  return
}

// Each axis has a stride and a dilation of its own.
func.func @uneven_window(%a: tensor<1x4x5x1xi8>, %b: tensor<2x2x1x1xi8>, %c: tensor<1x2x2x1xi32>)
    -> tensor<1x2x2x1xi32> {
  %0 = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>,
                                 dilations = dense<[1, 3]> : tensor<2xi64>}
      ins(%a, %b : tensor<1x4x5x1xi8>, tensor<2x2x1x1xi8>) outs(%c : tensor<1x2x2x1xi32>)
      -> tensor<1x2x2x1xi32>
  return %0 : tensor<1x2x2x1xi32>
}
