// Each way to the llvm dialect is proved, and so are the passes that clean up after it.

// DEFINE: %{opt} = hec opt --hec-unknown=error %s --expand-strided-metadata --lower-affine \
// DEFINE:   --convert-vector-to-scf --lower-affine --convert-scf-to-cf
// DEFINE: %{check} = FileCheck %s --implicit-check-not=func.func --implicit-check-not=unrealized

// RUN: %{opt} --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   --canonicalize --cse --sroa --mem2reg | %{check}
// RUN: %{opt} --convert-vector-to-llvm --convert-math-to-llvm --finalize-memref-to-llvm \
// RUN:   --convert-arith-to-llvm --convert-index-to-llvm --convert-func-to-llvm --convert-cf-to-llvm \
// RUN:   --convert-ub-to-llvm --reconcile-unrealized-casts | %{check}
// RUN: %{opt} --convert-vector-to-llvm --convert-cf-to-llvm --convert-math-to-llvm --convert-arith-to-llvm \
// RUN:   --finalize-memref-to-llvm=use-aligned-alloc --convert-func-to-llvm --convert-ub-to-llvm \
// RUN:   --reconcile-unrealized-casts | %{check}

!any = memref<?x?xf32, strided<[?, ?], offset: ?>>
!row = memref<?xf32, strided<[?], offset: ?>>

memref.global "private" constant @weights : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>
memref.global @count : memref<i32> = dense<0>

func.func private @printMemrefF32(memref<*xf32>)
func.func private @consume(!row) attributes {llvm.emit_c_interface}

// CHECK: llvm.func @scalars
func.func @scalars(%a: i32, %x: f32, %n: index) -> (i32, f32, index) {
  %0 = arith.muli %a, %a overflow<nsw> : i32
  %1 = math.exp %x : f32
  %2 = arith.index_cast %a : i32 to index
  %3 = arith.maxsi %n, %2 : index
  return %0, %1, %3 : i32, f32, index
}

// CHECK: llvm.func @transposed
// CHECK: llvm.func @_mlir_ciface_transposed
func.func @transposed(%a: !any) -> memref<?x?xf32> attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %a, %c0 : !any
  %n = memref.dim %a, %c1 : !any
  %b = memref.alloc(%n, %m) {alignment = 64} : memref<?x?xf32>
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %x = affine.load %a[%i, %j] : !any
      affine.store %x, %b[%j, %i] : memref<?x?xf32>
    }
  }
  return %b : memref<?x?xf32>
}

// CHECK: llvm.func @scratch
func.func @scratch(%out: memref<2x2xf32>, %i: index) {
  %weights = memref.get_global @weights : memref<2x2xf32>
  %heap = memref.alloc() : memref<2x2xf32>
  %stack = memref.alloca() : memref<2x2xf32>
  memref.copy %weights, %heap : memref<2x2xf32> to memref<2x2xf32>
  memref.copy %heap, %stack : memref<2x2xf32> to memref<2x2xf32>
  memref.dealloc %heap : memref<2x2xf32>
  %x = memref.load %stack[%i, %i] : memref<2x2xf32>
  memref.store %x, %out[%i, %i] : memref<2x2xf32>
  return
}

// CHECK: llvm.func @views
func.func @views(%a: !any, %i: index, %n: index, %out: memref<?xf32>) {
  %row = memref.subview %a[%i, 0] [1, %n] [1, 1] : !any to !row
  call @consume(%row) : (!row) -> ()
  memref.copy %row, %out : !row to memref<?xf32>
  return
}

// CHECK: llvm.func @events
func.func @events(%a: memref<4xf32>, %ok: i1, %v: vector<2xi16>) {
  cf.assert %ok, "not ok"
  %unranked = memref.cast %a : memref<4xf32> to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  vector.print %v : vector<2xi16>
  vector.print str "done\n"
  %count = memref.get_global @count : memref<i32>
  %one = arith.constant 1 : i32
  memref.store %one, %count[] : memref<i32>
  return
}

// CHECK: llvm.func @lanes
func.func @lanes(%a: memref<4x8xf32>, %v: vector<2x4xf32>, %mask: vector<4xi1>, %i: index)
    -> (vector<2x4xf32>, f32) {
  %row = vector.extract %v[1] : vector<4xf32> from vector<2x4xf32>
  %loaded = vector.maskedload %a[%i, %i], %mask, %row
      : memref<4x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %new = vector.insert %loaded, %v[0] : vector<4xf32> into vector<2x4xf32>
  %sum = arith.addf %new, %v : vector<2x4xf32>
  %first = vector.extract %v[0, 0] : f32 from vector<2x4xf32>
  %total = vector.reduction <add>, %loaded, %first : vector<4xf32> into f32
  return %sum, %total : vector<2x4xf32>, f32
}

// A subscript from data has no range, so only the source's bounds show that no step to the address wraps.
// CHECK: llvm.func @scattered
func.func @scattered(%rows: memref<2x128xi64>, %cache: memref<2x1024x128xf32>, %x: f32) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 128 {
      %row = memref.load %rows[%i, %j] : memref<2x128xi64>
      %k = arith.index_cast %row : i64 to index
      memref.store %x, %cache[%i, %k, %j] : memref<2x1024x128xf32>
    }
  }
  return
}
