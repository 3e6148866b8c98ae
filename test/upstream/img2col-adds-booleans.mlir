// A convolution of i1 combines its products with or, and its img2col form with addi, so two trues give false.

// RUN: %confirm --transform-interpreter %s

!bit = tensor<1x1x1x1xi1>

func.func @img2col_adds_booleans(%image: !bit, %filter: !bit, %start: !bit) -> !bit {
  %r = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : !bit, !bit) outs(%start : !bit) -> !bit
  return %r : !bit
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!op) -> !op
    %parts:2 = transform.structured.convert_conv2d_to_img2col %op : (!op) -> (!op, !op)
    transform.yield
  }
}
