// RUN: %python %S/Inputs/agree.py %s %runner_utils

func.func private @matrix() -> tensor<2x3xi32> {
  %0 = arith.constant dense<[[3, -1, 4], [15, 9, -2]]> : tensor<2x3xi32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

func.func @pad() -> tensor<4x5xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %0 = tensor.pad %m low[1, 2] high[1, 0] {
  ^bb0(%i: index, %j: index):
    %number = affine.linearize_index [%i, %j] by (100) : index
    %cell = arith.index_cast %number : index to i32
    tensor.yield %cell : i32
  } : tensor<2x3xi32> to tensor<4x5xi32>
  return %0 : tensor<4x5xi32>
}

func.func @slices() -> tensor<2x3xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %c1 = arith.constant 1 : index
  %ends = tensor.extract_slice %m[%c1, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
  %0 = tensor.insert_slice %ends into %m[0, %c1] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func @elements() -> tensor<2x2xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : i32
  %updated = tensor.insert %c7 into %m[%c1, %c2] : tensor<2x3xi32>
  %old = tensor.extract %m[%c1, %c2] : tensor<2x3xi32>
  %new = tensor.extract %updated[%c1, %c2] : tensor<2x3xi32>
  %kept = tensor.extract %updated[%c1, %c1] : tensor<2x3xi32>
  %0 = tensor.from_elements %old, %new, %kept, %old : tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

func.func @concat() -> tensor<2x6xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %c7 = arith.constant 7 : i32
  %sevens = tensor.splat %c7 : tensor<2x1xi32>
  %counted = tensor.generate {
  ^bb0(%i: index, %j: index):
    %number = affine.linearize_index [%i, %j] by (10) : index
    %cell = arith.index_cast %number : index to i32
    tensor.yield %cell : i32
  } : tensor<2x2xi32>
  %0 = tensor.concat dim(1) %sevens, %m, %counted
      : (tensor<2x1xi32>, tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x6xi32>
  return %0 : tensor<2x6xi32>
}

func.func @reshapes() -> tensor<3x2xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %shape = arith.constant dense<[3, 2]> : tensor<2xi32>
  %flat = tensor.collapse_shape %m [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %tall = tensor.expand_shape %flat [[0, 1]] output_shape [3, 2]
      : tensor<6xi32> into tensor<3x2xi32>
  %any = tensor.reshape %m(%shape) : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %same = tensor.cast %any : tensor<?x?xi32> to tensor<3x2xi32>
  %0 = arith.muli %tall, %same : tensor<3x2xi32>
  return %0 : tensor<3x2xi32>
}

func.func @threads() -> tensor<2x3xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %0 = scf.forall (%j) in (3) shared_outs(%out = %m) -> tensor<2x3xi32> {
    %mirrored = affine.apply affine_map<(j) -> (2 - j)>(%j)
    %column = tensor.extract_slice %m[0, %mirrored] [2, 1] [1, 1] : tensor<2x3xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[0, %j] [2, 1] [1, 1]
          : tensor<2xi32> into tensor<2x3xi32>
    }
  }
  return %0 : tensor<2x3xi32>
}

func.func @generic() -> tensor<3xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %start = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%m : tensor<2x3xi32>) outs(%start : tensor<3xi32>) {
  ^bb0(%cell: i32, %sum: i32):
    %i = linalg.index 0 : index
    %weight = arith.index_cast %i : index to i32
    %scaled = arith.muli %sum, %weight : i32
    %next = arith.subi %cell, %scaled : i32
    linalg.yield %next : i32
  } -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

func.func @convolution() -> tensor<2x2xi32> {
  %m = call @matrix() : () -> tensor<2x3xi32>
  %filter = arith.constant dense<[[2, -5]]> : tensor<1x2xi32>
  %c7 = arith.constant 7 : i32
  %empty = tensor.empty() : tensor<2x2xi32>
  %start = linalg.fill ins(%c7 : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %0 = linalg.conv_2d ins(%m, %filter : tensor<2x3xi32>, tensor<1x2xi32>)
      outs(%start : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
