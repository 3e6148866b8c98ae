// Kernels with one signature, on which the unit tests compare probes with whole runs.

!m = memref<8x8xi32>

// Accumulates in memory.
func.func @product(%n: index, %a: !m, %b: !m) {
  affine.for %i = 0 to %n {
    affine.for %k = 0 to %n {
      affine.for %j = 0 to %n {
        %x = affine.load %a[%i, %k] : !m
        %y = affine.load %a[%k, %j] : !m
        %old = affine.load %b[%i, %j] : !m
        %term = arith.muli %x, %y : i32
        %new = arith.addi %old, %term : i32
        affine.store %new, %b[%i, %j] : !m
      }
    }
  }
  return
}

// The same with tiles, a carried sum and a parallel loop.
func.func @tiled_product(%n: index, %a: !m, %b: !m) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    affine.for %tile = 0 to %n step 3 {
      affine.for %j = affine_map<(d) -> (d)>(%tile) to min affine_map<(d)[s] -> (d + 3, s)>(%tile)[%n] {
        %old = affine.load %b[%i, %j] : !m
        %new = affine.for %k = 0 to %n iter_args(%sum = %old) -> i32 {
          %x = affine.load %a[%i, %k] : !m
          %y = affine.load %a[%k, %j] : !m
          %term = arith.muli %x, %y : i32
          %next = arith.addi %sum, %term : i32
          affine.yield %next : i32
        }
        affine.store %new, %b[%i, %j] : !m
      }
    }
  }
  return
}

// In place, under a guard that keeps it in bounds.
func.func @stencil(%n: index, %a: !m, %b: !m) {
  affine.for %t = 0 to 2 {
    affine.for %i = 0 to %n {
      affine.for %j = 0 to %n {
        affine.if affine_set<(i, j) : (i - j - 1 >= 0)>(%i, %j) {
          %x = affine.load %b[%i - %j - 1, %j] : !m
          %y = affine.load %b[%i, %j + 1] : !m
          %z = arith.subi %x, %y : i32
          affine.store %z, %b[%i, %j] : !m
        }
      }
    }
  }
  return
}

// Each row has a buffer of its own, whose odd cells stay poison.
func.func @scratch(%n: index, %a: !m, %b: !m) {
  affine.for %i = 0 to %n {
    %row = memref.alloc() : memref<8xi32>
    affine.for %j = 0 to %n step 2 {
      %x = affine.load %a[%j, %i] : !m
      affine.store %x, %row[%j] : memref<8xi32>
    }
    affine.for %j = 0 to %n {
      %x = affine.load %row[%j] : memref<8xi32>
      affine.store %x, %b[%i, %j] : !m
    }
    memref.dealloc %row : memref<8xi32>
  }
  return
}

// One loop over a view, with subscripts in `arith`.
func.func @flat(%n: index, %a: !m, %b: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cells = arith.muli %n, %n : index
  %line = memref.collapse_shape %b [[0, 1]] : !m into memref<64xi32>
  scf.for %at = %c0 to %cells step %c1 {
    %i = arith.divsi %at, %n : index
    %j = arith.remsi %at, %n : index
    %x = memref.load %b[%j, %i] : !m
    %y = arith.index_cast %at : index to i32
    %z = arith.xori %x, %y : i32
    memref.store %z, %line[%at] : memref<64xi32>
  }
  return
}

// A vector is carried round a loop, and the last transfer of a row is masked.
func.func @vectors(%n: index, %a: !m, %b: !m) {
  %pad = arith.constant 5 : i32
  %first = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  affine.for %j = 0 to %n step 3 {
    %last = affine.for %i = 0 to %n iter_args(%sum = %first) -> vector<3xi32> {
      %x = vector.transfer_read %a[%i, %j], %pad : !m, vector<3xi32>
      %next = arith.addi %sum, %x : vector<3xi32>
      vector.transfer_write %next, %b[%i, %j] : vector<3xi32>, !m
      affine.yield %next : vector<3xi32>
    }
  }
  return
}

// Branches on data.
func.func @clamp(%n: index, %a: !m, %b: !m) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 7 {
    affine.for %j = 0 to 8 {
      %x = affine.load %b[%i, %j] : !m
      %negative = arith.cmpi slt, %x, %zero : i32
      scf.if %negative {
        affine.store %zero, %b[%i + 1, %j] : !m
      }
    }
  }
  return
}
