// The globals of ml_program. A variable may hold anything on entry, so each case stores first.

// RUN: %conform %s %t

ml_program.global private @table(dense<[[1, -2, 3], [4, 5, -6]]> : tensor<2x3xi32>) : tensor<2x3xi32>
ml_program.global private @half(dense<0.5> : tensor<2xf32>) : tensor<2xf32>
ml_program.global private mutable @first(dense<0> : tensor<2x3xi32>) : tensor<2x3xi32>
ml_program.global private mutable @second(dense<0> : tensor<2x3xi32>) : tensor<2x3xi32>

// MLIR cannot bufferize that op.
// natively global_load_const: global_load
func.func @constants() -> (tensor<2x3xi32>, tensor<2xf32>, tensor<2xf32>) {
  %0 = ml_program.global_load_const @table : tensor<2x3xi32>
  %1 = ml_program.global_load_const @half : tensor<2xf32>
  %2 = ml_program.global_load @half : tensor<2xf32>
  return %0, %1, %2 : tensor<2x3xi32>, tensor<2xf32>, tensor<2xf32>
}

// Bufferization takes a store to overwrite its operand, and gets it wrong if that is used again.
// each LOADED: first | second
func.func @variables(%a: tensor<2x3xi32>, %b: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %sum = arith.addi %a, %b : tensor<2x3xi32>
  %product = arith.muli %a, %b : tensor<2x3xi32>
  ml_program.global_store @first = %sum : tensor<2x3xi32>
  ml_program.global_store @second = %product : tensor<2x3xi32>
  %0 = ml_program.global_load @$LOADED : tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}
