// Ends of a buffer's life that the prover cannot follow exactly.

func.func private @keep(memref<i32>)
func.func private @look()

func.func @unranked(%n: index, %x: i32, %a: memref<?xi32>, %cell: memref<i32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  %any = memref.cast %a : memref<?xi32> to memref<*xi32>
  memref.dealloc %any : memref<*xi32>
  return
}

func.func @"unranked: by dataflow, as the loop comes first"(%n: index, %x: i32, %a: memref<?xi32>, %cell: memref<i32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[symbol(%n) - 1 - %i] : memref<?xi32>
  }
  %any = memref.cast %a : memref<?xi32> to memref<*xi32>
  memref.dealloc %any : memref<*xi32>
  return
}

func.func @freed() {
  %a = memref.alloc() : memref<i32>
  %any = memref.cast %a : memref<i32> to memref<*xi32>
  memref.dealloc %any : memref<*xi32>
  return
}

func.func @"freed: it is freed again, so unknown"() {
  %a = memref.alloc() : memref<i32>
  %any = memref.cast %a : memref<i32> to memref<*xi32>
  memref.dealloc %any : memref<*xi32>
  memref.dealloc %a : memref<i32>
  return
}

func.func @"freed: it is read afterward, so unknown"() {
  %a = memref.alloc() : memref<i32>
  %any = memref.cast %a : memref<i32> to memref<*xi32>
  memref.dealloc %any : memref<*xi32>
  %x = memref.load %a[] : memref<i32>
  return
}

func.func @once(%flags: memref<2xi1>, %a: memref<i32>, %b: memref<i32>) {
  affine.for %i = 0 to 2 {
    %owned = affine.load %flags[%i] : memref<2xi1>
    %kept = bufferization.dealloc (%a : memref<i32>) if (%owned) retain (%b : memref<i32>)
  }
  return
}

func.func @"once: the next iteration reads it, so unknown"(%flags: memref<2xi1>, %a: memref<i32>, %b: memref<i32>) {
  affine.for %i = 0 to 2 {
    %x = memref.load %a[] : memref<i32>
    %owned = affine.load %flags[%i] : memref<2xi1>
    %kept = bufferization.dealloc (%a : memref<i32>) if (%owned) retain (%b : memref<i32>)
  }
  return
}

func.func @chain(%x: i32, %first: memref<i32>) {
  %last = affine.for %i = 0 to 3 iter_args(%previous = %first) -> memref<i32> {
    %y = memref.load %previous[] : memref<i32>
    %next = memref.alloca() : memref<i32>
    memref.store %y, %next[] : memref<i32>
    affine.yield %next : memref<i32>
  }
  return
}

func.func @link(%y: i32) -> memref<i32> {
  %next = memref.alloca() : memref<i32>
  memref.store %y, %next[] : memref<i32>
  return %next : memref<i32>
}

func.func @"chain: the next iteration reads the stack of a callee"(%x: i32, %first: memref<i32>) {
  %last = affine.for %i = 0 to 3 iter_args(%previous = %first) -> memref<i32> {
    %y = memref.load %previous[] : memref<i32>
    %next = func.call @link(%y) : (i32) -> memref<i32>
    affine.yield %next : memref<i32>
  }
  return
}

func.func @lend() {
  %a = memref.alloca() : memref<i32>
  func.call @keep(%a) : (memref<i32>) -> ()
  return
}

func.func @seen() {
  %a = memref.alloca() : memref<i32>
  func.call @keep(%a) : (memref<i32>) -> ()
  func.call @look() : () -> ()
  return
}

func.func @"seen: external code looks at the stack of a callee, so unknown"() {
  func.call @lend() : () -> ()
  func.call @look() : () -> ()
  return
}

func.func @lent() {
  func.call @lend() : () -> ()
  func.call @look() : () -> ()
  return
}

func.func @"lent: by lockstep, as both end it"() {
  func.call @lend() : () -> ()
  func.call @look() : () -> ()
  return
}

func.func @"lent: by lockstep, as it lives longer"() {
  %a = memref.alloca() : memref<i32>
  func.call @keep(%a) : (memref<i32>) -> ()
  func.call @look() : () -> ()
  return
}

func.func @scoped(%x: i32) -> i32 {
  return %x : i32
}

func.func @"scoped: a tensor carries the buffer out of its scope, so unknown"(%x: i32) -> i32 {
  %tensor = memref.alloca_scope -> tensor<i32> {
    %a = memref.alloca() : memref<i32>
    memref.store %x, %a[] : memref<i32>
    %tensor = bufferization.to_tensor %a : memref<i32> to tensor<i32>
    memref.alloca_scope.return %tensor : tensor<i32>
  }
  %again = bufferization.to_buffer %tensor : tensor<i32> to memref<i32>
  %r = memref.load %again[] : memref<i32>
  return %r : i32
}

func.func @given() -> memref<*xi32> {
  %a = memref.alloc() : memref<i32>
  %any = memref.cast %a : memref<i32> to memref<*xi32>
  return %any : memref<*xi32>
}

func.func @"given: an unranked result is freed, so unknown"() -> memref<*xi32> {
  %a = memref.alloc() : memref<i32>
  %any = memref.cast %a : memref<i32> to memref<*xi32>
  memref.dealloc %a : memref<i32>
  return %any : memref<*xi32>
}

func.func @stored(%out: memref<memref<i32>>) {
  %a = memref.alloc() : memref<i32>
  memref.store %a, %out[] : memref<memref<i32>>
  return
}

func.func @"stored: what the caller will load is freed, so unknown"(%out: memref<memref<i32>>) {
  %a = memref.alloc() : memref<i32>
  memref.store %a, %out[] : memref<memref<i32>>
  memref.dealloc %a : memref<i32>
  return
}

func.func @leaked() {
  %a = memref.alloc() : memref<i32>
  func.call @keep(%a) : (memref<i32>) -> ()
  return
}

func.func @"leaked: by lockstep, as the caller cannot reach it"() {
  %a = memref.alloc() : memref<i32>
  func.call @keep(%a) : (memref<i32>) -> ()
  memref.dealloc %a : memref<i32>
  return
}

func.func @complex_cell() -> memref<complex<f32>> {
  %a = memref.alloca() : memref<complex<f32>>
  return %a : memref<complex<f32>>
}

func.func @opaque(%z: complex<f32>) {
  %a = memref.alloca() : memref<complex<f32>>
  memref.store %z, %a[] : memref<complex<f32>>
  return
}

func.func @"opaque: it writes the stack of a callee, so unknown"(%z: complex<f32>) {
  %a = func.call @complex_cell() : () -> memref<complex<f32>>
  memref.store %z, %a[] : memref<complex<f32>>
  return
}

func.func @"opaque: it writes the stack of a scope, so unknown"(%z: complex<f32>) {
  %a = memref.alloca_scope -> memref<complex<f32>> {
    %a = memref.alloca() : memref<complex<f32>>
    memref.alloca_scope.return %a : memref<complex<f32>>
  }
  memref.store %z, %a[] : memref<complex<f32>>
  return
}

func.func @address() -> index {
  %a = memref.alloc() : memref<i32>
  %p = memref.extract_aligned_pointer_as_index %a : memref<i32> -> index
  return %p : index
}

func.func @"address: the result points to a freed buffer, so unknown"() -> index {
  %a = memref.alloc() : memref<i32>
  %p = memref.extract_aligned_pointer_as_index %a : memref<i32> -> index
  memref.dealloc %a : memref<i32>
  return %p : index
}

func.func private @release_cell(%cell: memref<i32>) {
  memref.dealloc %cell : memref<i32>
  return
}

func.func @base() {
  %a = memref.alloc() : memref<4xi32>
  %cell, %offset, %size, %stride = memref.extract_strided_metadata %a : memref<4xi32> -> memref<i32>, index, index, index
  func.call @release_cell(%cell) : (memref<i32>) -> ()
  return
}

func.func @"base: a view of the same cell is freed"() {
  %a = memref.alloc() : memref<4xi32>
  %cell = memref.reinterpret_cast %a to offset: [0], sizes: [], strides: [] : memref<4xi32> to memref<i32>
  func.call @release_cell(%cell) : (memref<i32>) -> ()
  return
}

func.func @sometimes(%c: i1, %d: i1, %x: i32) -> i32 {
  %a = memref.alloc() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  %y = memref.load %a[] : memref<i32>
  scf.if %c { memref.dealloc %a : memref<i32> }
  return %y : i32
}

func.func @"sometimes: by lockstep, freed in both arms"(%c: i1, %d: i1, %x: i32) -> i32 {
  %a = memref.alloc() : memref<i32>
  scf.if %d { memref.dealloc %a : memref<i32> } else { memref.dealloc %a : memref<i32> }
  return %x : i32
}

func.func @"sometimes: on another condition"(%c: i1, %d: i1, %x: i32) -> i32 {
  %a = memref.alloc() : memref<i32>
  scf.if %d { memref.dealloc %a : memref<i32> }
  return %x : i32
}

func.func @"sometimes: twice if both hold"(%c: i1, %d: i1, %x: i32) -> i32 {
  %a = memref.alloc() : memref<i32>
  scf.if %c { memref.dealloc %a : memref<i32> }
  scf.if %d { memref.dealloc %a : memref<i32> }
  return %x : i32
}

func.func @"sometimes: before the load"(%c: i1, %d: i1, %x: i32) -> i32 {
  %a = memref.alloc() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  scf.if %c { memref.dealloc %a : memref<i32> }
  %y = memref.load %a[] : memref<i32>
  return %y : i32
}
