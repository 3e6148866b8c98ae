// A slice of size -1 seems to fit in the first input of a concat, so the others are lost.

// RUN: %confirm --canonicalize %s

func.func @tail(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<?xi32> {
  %start = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %rest = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %both = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %0 = tosa.slice %both, %start, %rest : (tensor<4xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
