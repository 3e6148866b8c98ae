// Each pass of the deallocation pipeline.

// RUN: hec opt %s --hec-unknown=error -o /dev/null --buffer-deallocation-pipeline --convert-bufferization-to-memref

!rows = memref<?xf32, strided<[?], offset: ?>>

func.func private @printMemrefF32(memref<*xf32>)
func.func private @rtclock() -> f64

func.func @doubled(%a: !rows) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : !rows
  %scratch = memref.alloc(%n) : memref<?xf32>
  %result = memref.alloc(%n) : memref<?xf32>
  linalg.copy ins(%a : !rows) outs(%scratch : memref<?xf32>)
  linalg.add ins(%a, %scratch : !rows, memref<?xf32>) outs(%result : memref<?xf32>)
  return %result : memref<?xf32>
}

// The caller may free the result, so the pass returns a clone.
func.func @in_place(%a: memref<4xf32>) -> memref<4xf32> {
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return %a : memref<4xf32>
}

func.func @shown(%x: f32) {
  %a = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  %unranked = memref.cast %a : memref<4xf32> to memref<*xf32>
  func.call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  return
}

// The results may be the allocations for all that the pass knows, so it compares their addresses.
func.func @caller(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  %rows = memref.cast %a : memref<4xf32> to !rows
  %b = func.call @doubled(%rows) : (!rows) -> memref<?xf32>
  %c = func.call @in_place(%a) : (memref<4xf32>) -> memref<4xf32>
  func.call @shown(%x) : (f32) -> ()
  %time = func.call @rtclock() : () -> f64
  %y = memref.load %b[%c0] : memref<?xf32>
  %z = memref.load %c[%c0] : memref<4xf32>
  %sum = arith.addf %y, %z : f32
  return %sum : f32
}

func.func @scratch_in_loop(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %cell = memref.alloc() : memref<f32>
    %x = affine.load %a[%i] : memref<?xf32>
    affine.store %x, %cell[] : memref<f32>
    %y = affine.load %cell[] : memref<f32>
    %z = arith.addf %x, %y : f32
    affine.store %z, %a[%i] : memref<?xf32>
  }
  return
}

func.func @chosen(%c: i1, %a: memref<4xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %b = scf.if %c -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    linalg.fill ins(%x : f32) outs(%new : memref<4xf32>)
    scf.yield %new : memref<4xf32>
  } else {
    scf.yield %a : memref<4xf32>
  }
  %y = memref.load %b[%c0] : memref<4xf32>
  return %y : f32
}

func.func @selected(%c: i1, %x: f32) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %r = arith.select %c, %a, %b : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%r : memref<4xf32>)
  return %r : memref<4xf32>
}

// The loop carries the flag of its ownership too, which never changes.
func.func @handed_round(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%b = %a) -> memref<4xf32> {
    linalg.add ins(%b, %b : memref<4xf32>, memref<4xf32>) outs(%b : memref<4xf32>)
    scf.yield %b : memref<4xf32>
  }
  %y = memref.load %r[%c0] : memref<4xf32>
  return %y : f32
}

// Each iteration frees the buffer of the one before, but for the first.
func.func @handed_on(%n: index, %a: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = memref.alloc() : memref<4xf32>
  memref.copy %a, %start : memref<4xf32> to memref<4xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start) -> memref<4xf32> {
    %next = memref.alloc() : memref<4xf32>
    linalg.add ins(%b, %a : memref<4xf32>, memref<4xf32>) outs(%next : memref<4xf32>)
    scf.yield %next : memref<4xf32>
  }
  %y = memref.load %r[%c0] : memref<4xf32>
  return %y : f32
}
