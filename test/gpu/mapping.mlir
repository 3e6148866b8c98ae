// From linalg to outlined kernels.

// RUN: hec opt --hec-unknown=error %s -p 'builtin.module(convert-linalg-to-parallel-loops, \
// RUN:   func.func(gpu-map-parallel-loops), convert-parallel-loops-to-gpu, lower-affine, \
// RUN:   gpu-launch-sink-index-computations, gpu-kernel-outlining, canonicalize, cse)' | FileCheck %s

// Tiles become blocks of threads.
// RUN: hec opt --hec-unknown=error --hec-assume-distinct %s \
// RUN:   -p 'builtin.module(convert-linalg-to-parallel-loops, \
// RUN:   func.func(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4,2,2,2}, gpu-map-parallel-loops), \
// RUN:   convert-parallel-loops-to-gpu, gpu-kernel-outlining, canonicalize)' | FileCheck %s --check-prefix=TILES
// TILES: gpu.launch_func @product_kernel{{.*}} threads in (%c4, %c2, %c1)

// CHECK: gpu.launch_func @product_kernel
func.func @product(%a: memref<64x32xf32>, %b: memref<32x16xf32>, %c: memref<64x16xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : memref<64x16xf32>)
  linalg.matmul ins(%a, %b : memref<64x32xf32>, memref<32x16xf32>) outs(%c : memref<64x16xf32>)
  return
}

// CHECK: gpu.launch_func @dynamic_kernel
func.func @dynamic(%a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  linalg.transpose ins(%a : memref<?x?xi32>) outs(%b : memref<?x?xi32>) permutation = [1, 0]
  return
}

// A grid has only three axes, so the fourth stays a loop.
// CHECK: gpu.launch_func @images_kernel
// CHECK: scf.for
func.func @images(%a: memref<8x2x4x6xi8>, %b: memref<8x2x4x6xi8>) {
  linalg.add ins(%a, %a : memref<8x2x4x6xi8>, memref<8x2x4x6xi8>) outs(%b : memref<8x2x4x6xi8>)
  return
}
