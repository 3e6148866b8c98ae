// A loop with a step and a symbolic start is analyzed as if it started at a constant.

// RUN: %exit 1 hec opt --affine-loop-tile=tile-size=2 %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}not equivalent

func.func @skew(%from: index, %a: memref<12x5xi32>) {
  affine.for %i = max affine_map<()[s] -> (s, 0)>()[%from] to 8 step 2 {
    affine.for %j = 0 to 4 {
      %v = affine.load %a[3, %j + 1] : memref<12x5xi32>
      affine.store %v, %a[%i, %j] : memref<12x5xi32>
    }
  }
  return
}
