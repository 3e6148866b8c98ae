// Kernels of one signature for src/refute/run/compiled/tests.rs. Together they must meet the
// undefined behavior that is listed, and no other.

!m = memref<24x24xf32>
!v = memref<24xi32>
!t = tensor<24x24xf32>

// Meets: an access out of bounds
func.func @product(%n: index, %a: !m, %b: !m, %k: !v) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 24 step 5 {
      affine.for %l = 0 to affine_map<(i) -> (i + 1)>(%i) {
        %x = affine.load %a[%l, (%j + %i) mod 24] : !m
        %old = affine.load %b[%i, %j] : !m
        %term = arith.mulf %x, %x fastmath<contract> : f32
        %new = arith.addf %old, %term fastmath<fast> : f32
        affine.store %new, %b[%i, %j] : !m
      }
    }
  }
  return
}

// The accumulator is also read through another view.
func.func @two_views(%n: index, %a: !m, %b: !m, %k: !v) {
  %flat = memref.collapse_shape %b [[0, 1]] : !m into memref<576xf32>
  %odd = memref.subview %flat[1] [200] [2] : memref<576xf32> to memref<200xf32, strided<[2], offset: 1>>
  affine.for %i = 0 to 200 {
    %x = affine.load %odd[%i] : memref<200xf32, strided<[2], offset: 1>>
    %old = affine.load %b[0, 5] : !m
    %new = arith.addf %old, %x : f32
    affine.store %new, %b[0, 5] : !m
  }
  return
}

// Meets: a race between iterations of a parallel loop
func.func @shift(%n: index, %a: !m, %b: !m, %k: !v) {
  affine.parallel (%i) = (0) to (%n) {
    affine.for %j = 0 to 24 {
      %x = affine.load %b[%i floordiv 4 * 4, %j] : !m
      affine.store %x, %a[%i, %j] : !m
      affine.if affine_set<(i) : (i - 4 >= 0)>(%i) {
        affine.store %x, %b[%i, %j] : !m
      }
    }
  }
  return
}

// The parallel loop is left to the interpreter, and the race is between two launches.
func.func @tiles_race(%n: index, %a: !m, %b: !m, %k: !v) {
  affine.parallel (%i) = (0) to (%n) {
    %row = memref.alloca() : memref<24xf32>
    affine.for %j = 0 to 24 {
      %x = affine.load %a[%i, %j] : !m
      affine.store %x, %row[23 - %j] : memref<24xf32>
    }
    affine.for %j = 0 to 24 {
      %x = affine.load %row[%j] : memref<24xf32>
      affine.store %x, %b[%i mod 20, %j] : !m
    }
  }
  return
}

// Meets: division by zero
func.func @gather(%n: index, %a: !m, %b: !m, %k: !v) {
  affine.for %i = 0 to %n {
    %at = affine.load %k[%i] : !v
    %two = arith.constant 2 : i32
    %quotient = arith.floordivsi %two, %at : i32
    %j = arith.index_cast %quotient : i32 to index
    %x = memref.load %a[%i, %j] : !m
    affine.store %x, %b[%i, 0] : !m
  }
  return
}

// Meets: a step that is not positive
// Meets: a subscript that is poison
func.func @steps(%n: index, %a: !m, %b: !m, %k: !v) {
  %zero = arith.constant 0 : index
  %end = arith.constant 24 : index
  %half = memref.alloca() : memref<24xindex>
  affine.for %i = 0 to 24 step 2 {
    affine.store %i, %half[%i] : memref<24xindex>
  }
  affine.for %i = 0 to 24 {
    scf.for %j = %zero to %end step %n {
      %at = memref.load %half[%j] : memref<24xindex>
      %x = memref.load %a[%i, %at] : !m
      memref.store %x, %b[%j, %i] : !m
    }
  }
  return
}

// A carried value turns from exact to approximate, and the loop is not counted.
func.func @carried(%n: index, %a: !m, %b: !m, %k: !v) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = arith.constant 0.5 : f32
  %last:3 = scf.while (%i = %zero, %x = %start, %y = %start) : (index, f32, f32) -> (index, f32, f32) {
    %goes_on = arith.cmpi slt, %i, %n : index
    scf.condition(%goes_on) %i, %x, %y : index, f32, f32
  } do {
  ^bb0(%i: index, %x: f32, %y: f32):
    memref.store %x, %b[%i, %i] : !m
    %z = math.tanh %y : f32
    %next = arith.addi %i, %one overflow<nsw> : index
    scf.yield %next, %y, %z : index, f32, f32
  }
  memref.store %last#1, %a[%zero, %zero] : !m
  return
}

func.func @asserts(%n: index, %a: !m, %b: !m, %k: !v) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to %n {
    %x = affine.load %k[%i] : !v
    %fine = arith.cmpi sge, %x, %zero : i32
    cf.assert %fine, "negative"
  }
  return
}

// The tensor that the tiles update is still read as it was before.
// Meets: the slice is out of bounds
func.func @tensors(%n: index, %a: !m, %b: !m, %k: !v) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %one = arith.constant 1.0 : f32
  %input = bufferization.to_tensor %a restrict : !m to !t
  %inner = tensor.extract_slice %input[1, 2] [20, 21] [1, 1] : !t to tensor<20x21xf32>
  %padded = tensor.pad %inner low[3, 1] high[1, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<20x21xf32> to !t
  %tiled = scf.for %i = %zero to %n step %four iter_args(%all = %padded) -> !t {
    %rows = tensor.extract_slice %padded[%i, 0] [4, 24] [1, 1] : !t to tensor<4x24xf32>
    %old = tensor.extract_slice %all[%i, 0] [4, 24] [1, 1] : !t to tensor<4x24xf32>
    %new = linalg.matmul ins(%rows, %padded : tensor<4x24xf32>, !t) outs(%old : tensor<4x24xf32>) -> tensor<4x24xf32>
    %next = tensor.insert_slice %new into %all[%i, 0] [4, 24] [1, 1] : tensor<4x24xf32> into !t
    scf.yield %next : !t
  }
  %difference = arith.subf %tiled, %padded : !t
  bufferization.materialize_in_destination %difference in writable %b : (!t, !m) -> ()
  return
}

// Meets: an access to a buffer that was freed
func.func @freed(%n: index, %a: !m, %b: !m, %k: !v) {
  %copy = memref.alloc() : !m
  memref.copy %a, %copy : !m to !m
  memref.dealloc %copy : !m
  affine.for %i = 0 to %n {
    %x = affine.load %copy[%i, %i] : !m
    affine.store %x, %b[%i, %i] : !m
  }
  return
}

// Sums that may be interleaved.
func.func @jammed(%n: index, %a: !m, %b: !m, %k: !v) {
  affine.parallel (%i, %j) = (0, 2) to (24, 23) step (1, 3) {
    affine.for %l = 0 to 24 {
      %x = affine.load %a[%l, %j] : !m
      %old = affine.load %b[%i, %j] : !m
      %whole = arith.index_cast %j : index to i32
      %y = arith.sitofp %whole : i32 to f32
      %term = arith.mulf %x, %y : f32
      %new = arith.addf %old, %term : f32
      affine.store %new, %b[%i, %j] : !m
    }
  }
  return
}

// And some that may not: two share a cell, one reads another, and the rows of a view are one.
func.func @not_jammed(%n: index, %a: !m, %b: !m, %k: !v) {
  %rows = memref.subview %b[2, 0] [4, 24] [0, 1] : !m to memref<4x24xf32, strided<[0, 1], offset: 48>>
  affine.for %j = 0 to 24 {
    affine.for %l = 0 to 24 {
      %x = affine.load %a[%l, %j] : !m
      %old = affine.load %b[0, %j floordiv 2] : !m
      %new = arith.subf %x, %old : f32
      affine.store %new, %b[0, %j floordiv 2] : !m
    }
  }
  affine.for %j = 0 to 24 {
    affine.for %l = 0 to 24 {
      %x = affine.load %b[1, %l] : !m
      %old = affine.load %b[1, %j] : !m
      %new = arith.subf %x, %old : f32
      affine.store %new, %b[1, %j] : !m
    }
  }
  affine.for %j = 0 to 4 {
    affine.for %l = 0 to 24 {
      %x = affine.load %a[%l, %j] : !m
      %old = affine.load %rows[%j, 3] : memref<4x24xf32, strided<[0, 1], offset: 48>>
      %new = arith.subf %x, %old : f32
      affine.store %new, %rows[%j, 3] : memref<4x24xf32, strided<[0, 1], offset: 48>>
    }
  }
  return
}

// The first subscripts are the digits of a position. The second only look so, and may be out of bounds.
func.func @digits(%n: index, %a: !m, %b: !m, %k: !v) {
  affine.for %i = 0 to 30 {
    %x = affine.load %a[(%i * 7 + symbol(%n) * 15) floordiv 24, (%i * 7 + symbol(%n) * 15) mod 24] : !m
    affine.store %x, %b[(%i + symbol(%n)) floordiv 33, (%i + symbol(%n)) mod 33] : !m
  }
  return
}

// The counter has a range, up to one past the end.
func.func @counted_while(%n: index, %a: !m, %b: !m, %k: !v) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %end = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi sle, %i, %n : index
    scf.condition(%goes_on) %i : index
  } do {
  ^body(%i: index):
    %x = memref.load %a[%i, %c3] : !m
    memref.store %x, %b[%c3, %i] : !m
    %next = arith.addi %i, %c3 : index
    scf.yield %next : index
  }
  return
}

// This one wraps, and is then negative.
func.func @wrapping_while(%n: index, %a: !m, %b: !m, %k: !v) {
  %first = arith.constant 0 : i5
  %step = arith.constant 7 : i5
  %bound = arith.constant 15 : i5
  %end = scf.while (%i = %first) : (i5) -> i5 {
    %goes_on = arith.cmpi slt, %i, %bound : i5
    scf.condition(%goes_on) %i : i5
  } do {
  ^body(%i: i5):
    %at = arith.index_cast %i : i5 to index
    %x = memref.load %a[%at, %at] : !m
    memref.store %x, %b[%at, %at] : !m
    %next = arith.addi %i, %step : i5
    scf.yield %next : i5
  }
  return
}

// Another order of this product would underflow.
func.func @spread(%n: index, %a: !m, %b: !m, %k: !v) {
  %small = arith.constant 1.0e-3 : f32
  %large = arith.constant 1.0e3 : f32
  affine.for %i = 1 to 24 {
    %old = affine.load %b[0, %i - 1] : !m
    %down = arith.mulf %old, %small fastmath<reassoc> : f32
    %up = arith.mulf %down, %large fastmath<reassoc> : f32
    affine.store %up, %b[0, %i] : !m
  }
  return
}
