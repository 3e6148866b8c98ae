// RUN: %python %S/Inputs/agree.py %s %runner_utils

func.func private @matrix() -> vector<2x4xi32> {
  %0 = arith.constant dense<[[3, -1, 4, 15], [9, 2, -6, 5]]> : vector<2x4xi32>
  return %0 : vector<2x4xi32>
}

func.func private @row() -> vector<4xi32> {
  %0 = arith.constant dense<[20, 30, -50, 70]> : vector<4xi32>
  return %0 : vector<4xi32>
}

func.func @broadcast() -> vector<3x8x2xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %column = vector.shape_cast %m : vector<2x4xi32> to vector<8x1xi32>
  %0 = vector.broadcast %column : vector<8x1xi32> to vector<3x8x2xi32>
  return %0 : vector<3x8x2xi32>
}

func.func @transpose() -> vector<4x3x2xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %cube = vector.broadcast %m : vector<2x4xi32> to vector<3x2x4xi32>
  %0 = vector.transpose %cube, [2, 0, 1] : vector<3x2x4xi32> to vector<4x3x2xi32>
  return %0 : vector<4x3x2xi32>
}

func.func @extract_and_insert() -> vector<2x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %c2 = arith.constant 2 : index
  %row = vector.extract %m[1] : vector<4xi32> from vector<2x4xi32>
  %lane = vector.extract %m[0, %c2] : i32 from vector<2x4xi32>
  %0 = vector.insert %row, %m[0] : vector<4xi32> into vector<2x4xi32>
  %1 = vector.insert %lane, %0[1, %c2] : i32 into vector<2x4xi32>
  return %1 : vector<2x4xi32>
}

func.func @strided_slices() -> vector<2x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %0 = vector.extract_strided_slice %m {offsets = [1], sizes = [1], strides = [1]}
      : vector<2x4xi32> to vector<1x4xi32>
  %1 = vector.extract_strided_slice %0 {offsets = [0, 1], sizes = [1, 2], strides = [1, 1]}
      : vector<1x4xi32> to vector<1x2xi32>
  %2 = vector.shape_cast %1 : vector<1x2xi32> to vector<2xi32>
  %3 = vector.insert_strided_slice %2, %m {offsets = [0, 2], strides = [1]}
      : vector<2xi32> into vector<2x4xi32>
  return %3 : vector<2x4xi32>
}

func.func @shuffle() -> vector<3x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %r = call @row() : () -> vector<4xi32>
  %other = vector.broadcast %r : vector<4xi32> to vector<1x4xi32>
  %0 = vector.shuffle %m, %other [1, 2, 0] : vector<2x4xi32>, vector<1x4xi32>
  return %0 : vector<3x4xi32>
}

func.func @interleave() -> vector<2x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %even, %odd = vector.deinterleave %m : vector<2x4xi32> -> vector<2x2xi32>
  %0 = vector.interleave %odd, %even : vector<2x2xi32> -> vector<2x4xi32>
  return %0 : vector<2x4xi32>
}

func.func @elements() -> vector<2x2xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %e:8 = vector.to_elements %m : vector<2x4xi32>
  %0 = vector.from_elements %e#6, %e#1, %e#3, %e#4 : vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

func.func @masks() -> vector<2x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %c9 = arith.constant 9 : index
  %c1 = arith.constant 1 : index
  %left = vector.create_mask %c9, %c1 : vector<2x4xi1>
  %top = vector.constant_mask [1, 3] : vector<2x4xi1>
  %either = arith.xori %left, %top : vector<2x4xi1>
  %step = vector.step : vector<4xindex>
  %lanes = arith.index_cast %step : vector<4xindex> to vector<4xi32>
  %both = vector.broadcast %lanes : vector<4xi32> to vector<2x4xi32>
  %0 = arith.select %either, %m, %both : vector<2x4xi1>, vector<2x4xi32>
  return %0 : vector<2x4xi32>
}

func.func @reductions() -> vector<10xi32> {
  %r = call @row() : () -> vector<4xi32>
  %c7 = arith.constant 7 : i32
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %0 = vector.reduction <add>, %r, %c7 : vector<4xi32> into i32
  %1 = vector.reduction <mul>, %r : vector<4xi32> into i32
  %2 = vector.reduction <minsi>, %r : vector<4xi32> into i32
  %3 = vector.reduction <minui>, %r : vector<4xi32> into i32
  %4 = vector.reduction <maxsi>, %r : vector<4xi32> into i32
  %5 = vector.reduction <maxui>, %r : vector<4xi32> into i32
  %6 = vector.reduction <and>, %r : vector<4xi32> into i32
  %7 = vector.reduction <or>, %r : vector<4xi32> into i32
  %8 = vector.reduction <xor>, %r : vector<4xi32> into i32
  %9 = vector.mask %mask { vector.reduction <add>, %r, %c7 : vector<4xi32> into i32 }
      : vector<4xi1> -> i32
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : vector<10xi32>
  return %all : vector<10xi32>
}

func.func @multi_reduction() -> vector<4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %r = call @row() : () -> vector<4xi32>
  %0 = vector.multi_reduction <add>, %m, %r [0] : vector<2x4xi32> to vector<4xi32>
  return %0 : vector<4xi32>
}

func.func @masked_multi_reduction() -> vector<4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %r = call @row() : () -> vector<4xi32>
  %mask = vector.constant_mask [1, 3] : vector<2x4xi1>
  %0 = vector.mask %mask {
    vector.multi_reduction <add>, %m, %r [0] : vector<2x4xi32> to vector<4xi32>
  } : vector<2x4xi1> -> vector<4xi32>
  return %0 : vector<4xi32>
}

func.func @contract() -> vector<4x3xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %n = arith.constant dense<[[1, 2], [-3, 4], [5, 6]]> : vector<3x2xi32>
  %sum = arith.constant dense<100> : vector<4x3xi32>
  %0 = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (k, i)>, affine_map<(i, j, k) -> (j, k)>,
                     affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %m, %n, %sum : vector<2x4xi32>, vector<3x2xi32> into vector<4x3xi32>
  return %0 : vector<4x3xi32>
}

func.func @outer_product() -> vector<2x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %r = call @row() : () -> vector<4xi32>
  %column = arith.constant dense<[2, -3]> : vector<2xi32>
  %mask = vector.constant_mask [2, 3] : vector<2x4xi1>
  %0 = vector.outerproduct %column, %r, %m {kind = #vector.kind<maxsi>}
      : vector<2xi32>, vector<4xi32>
  %1 = vector.mask %mask { vector.outerproduct %column, %r, %0 : vector<2xi32>, vector<4xi32> }
      : vector<2x4xi1> -> vector<2x4xi32>
  return %1 : vector<2x4xi32>
}

func.func @scan() -> vector<4x4xi32> {
  %m = call @matrix() : () -> vector<2x4xi32>
  %r = call @row() : () -> vector<4xi32>
  %start = arith.constant dense<[100, 200]> : vector<2xi32>
  %0:2 = vector.scan <add>, %m, %start {inclusive = false, reduction_dim = 1}
      : vector<2x4xi32>, vector<2xi32>
  %1:2 = vector.scan <add>, %0#0, %r {inclusive = true, reduction_dim = 0}
      : vector<2x4xi32>, vector<4xi32>
  %last = vector.shuffle %0#1, %1#1 [0, 1, 0, 1, 2, 3, 4, 5] : vector<2xi32>, vector<4xi32>
  %rows = vector.shape_cast %last : vector<8xi32> to vector<2x4xi32>
  %2 = vector.shuffle %1#0, %rows [0, 1, 2, 3] : vector<2x4xi32>, vector<2x4xi32>
  return %2 : vector<4x4xi32>
}
