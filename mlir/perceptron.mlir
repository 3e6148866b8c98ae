// Two dense layers with a ReLU between them. %hidden and %out start as the biases.
func.func @perceptron(%inputs: index, %units: index, %outputs: index, %x: memref<?xf32>,
                      %w1: memref<?x?xf32>, %w2: memref<?x?xf32>,
                      %hidden: memref<?xf32>, %out: memref<?xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %u = 0 to %units {
    affine.for %i = 0 to %inputs {
      %weight = affine.load %w1[%u, %i] : memref<?x?xf32>
      %input = affine.load %x[%i] : memref<?xf32>
      %old = affine.load %hidden[%u] : memref<?xf32>
      %term = arith.mulf %weight, %input : f32
      %new = arith.addf %old, %term : f32
      affine.store %new, %hidden[%u] : memref<?xf32>
    }
  }
  affine.for %u = 0 to %units {
    %sum = affine.load %hidden[%u] : memref<?xf32>
    %active = arith.maximumf %sum, %zero : f32
    affine.store %active, %hidden[%u] : memref<?xf32>
  }
  affine.for %o = 0 to %outputs {
    affine.for %u = 0 to %units {
      %weight = affine.load %w2[%o, %u] : memref<?x?xf32>
      %active = affine.load %hidden[%u] : memref<?xf32>
      %old = affine.load %out[%o] : memref<?xf32>
      %term = arith.mulf %weight, %active : f32
      %new = arith.addf %old, %term : f32
      affine.store %new, %out[%o] : memref<?xf32>
    }
  }
  return
}
