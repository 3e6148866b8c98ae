// Whole pipelines in one step, so that no pass's output can be matched on its own.

// DEFINE: %{passes} =
// DEFINE: %{prove} = mlir-opt %s --pass-pipeline='builtin.module(func.func(%{passes}))' \
// DEFINE:   | hec check --assume-nonnegative %s -

// Each tile copies the whole of %c in and out, and computes only its own part.
// REDEFINE: %{passes} = affine-loop-tile{tile-size=8},affine-data-copy-generate{generate-dma=false fast-mem-space=0 skip-non-unit-stride-loops}
// RUN: %{prove}

// The bounds of the remainder loops become selects, which are then reshaped.
// REDEFINE: %{passes} = affine-loop-unroll{unroll-factor=4},lower-affine,canonicalize,cse
// RUN: %{prove}

// REDEFINE: %{passes} = affine-loop-tile{tile-size=8},affine-loop-normalize,affine-simplify-structures,canonicalize
// RUN: %{prove}

func.func @gram(%a: memref<50x50xf64>, %c: memref<50x50xf64>) {
  affine.for %i = 0 to 42 {
    affine.for %k = 0 to 29 {
      affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
        %x = affine.load %a[%i, %k] : memref<50x50xf64>
        %y = affine.load %a[%j, %k] : memref<50x50xf64>
        %product = arith.mulf %x, %y : f64
        %old = affine.load %c[%i, %j] : memref<50x50xf64>
        %new = arith.addf %old, %product : f64
        affine.store %new, %c[%i, %j] : memref<50x50xf64>
      }
    }
    %first = affine.load %c[%i, 0] : memref<50x50xf64>
    affine.store %first, %c[%i, 49] : memref<50x50xf64>
  }
  return
}
