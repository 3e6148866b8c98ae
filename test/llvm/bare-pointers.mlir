// RUN: hec opt --hec-unknown=error --hec-explain %s --finalize-memref-to-llvm \
// RUN:   --convert-func-to-llvm=use-bare-ptr-memref-call-conv --reconcile-unrealized-casts 2>&1 | FileCheck %s

// CHECK: argument 0 of memref<2x3xf32> became a descriptor or a pointer
// CHECK: llvm.func @swap(%arg0: !llvm.ptr {llvm.noalias}, %arg1: i64 {llvm.noundef}) -> !llvm.ptr
func.func @swap(%a: memref<2x3xf32> {llvm.noalias}, %i: index {llvm.noundef}) -> memref<3xf32> {
  %b = memref.alloc() : memref<3xf32>
  %x = memref.load %a[%i, %i] : memref<2x3xf32>
  memref.store %x, %b[%i] : memref<3xf32>
  return %b : memref<3xf32>
}
