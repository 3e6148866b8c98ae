// Kernels with barriers stay proved as they are outlined and cleaned up.

// RUN: hec opt --hec-unknown=error %s --gpu-launch-sink-index-computations --gpu-kernel-outlining \
// RUN:   --canonicalize --cse | FileCheck %s

!tile = memref<4x4xf32, #gpu.address_space<workgroup>>

// CHECK: gpu.launch_func @tiled_product_kernel
func.func @tiled_product(%a: memref<8x16xf32>, %b: memref<16x8xf32>, %c: memref<8x8xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c2, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c4, %sy = %c4, %sz = %c1)
             workgroup(%left: !tile, %right: !tile) {
    %i = gpu.global_id x
    %j = gpu.global_id y
    %total = scf.for %k = %c0 to %c16 step %c4 iter_args(%outer = %zero) -> f32 {
      %kx = arith.addi %k, %x : index
      %ky = arith.addi %k, %y : index
      %from_a = memref.load %a[%i, %ky] : memref<8x16xf32>
      %from_b = memref.load %b[%kx, %j] : memref<16x8xf32>
      memref.store %from_a, %left[%x, %y] : !tile
      memref.store %from_b, %right[%x, %y] : !tile
      gpu.barrier
      %sum = scf.for %t = %c0 to %c4 step %c1 iter_args(%inner = %outer) -> f32 {
        %l = memref.load %left[%x, %t] : !tile
        %r = memref.load %right[%t, %y] : !tile
        %product = arith.mulf %l, %r : f32
        %next = arith.addf %inner, %product : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %sum : f32
    }
    memref.store %total, %c[%i, %j] : memref<8x8xf32>
    gpu.terminator
  }
  return
}

// The canonicalizer merges the barriers.
// CHECK: gpu.launch_func @row_sums_kernel
func.func @row_sums(%a: memref<?x32xf32>, %sums: memref<?xf32> {llvm.noalias}, %rows: index) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%row, %by, %bz) in (%gx = %rows, %gy = %c1, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %cell = memref.load %a[%row, %x] : memref<?x32xf32>
    %sum = gpu.all_reduce add %cell uniform {} : (f32) -> f32
    gpu.barrier
    gpu.barrier
    %is_second = arith.cmpi eq, %x, %c1 : index
    scf.if %is_second {
      memref.store %sum, %sums[%row] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}
