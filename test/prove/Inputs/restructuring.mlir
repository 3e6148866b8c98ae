// Dataflow, and fusion where that cannot follow the subscripts.

func.func @diagonal(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"diagonal: by dataflow, interchanged"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %j = 0 to %m {
    affine.for %i = 0 to %n {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"diagonal: by lockstep, skewed"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %k = affine_map<(d) -> (d)>(%i) to affine_map<(d)[n] -> (d + n)>(%i)[%m] {
      %x = affine.load %a[%i, %k - %i] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %k - %i + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"diagonal: the rows are reversed"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %k = 0 to %n {
    %i = affine.apply affine_map<(d)[n] -> (n - 1 - d)>(%k)[%n]
    affine.for %j = 0 to %m {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"diagonal: the rows stop at 700"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %j = 0 to %m {
    affine.for %i = 0 to min affine_map<()[n] -> (n, 700)>()[%n] {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @antidiagonal(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %a[%i, %j + 1] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @"antidiagonal: interchange reverses a dependence"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %j = 0 to %m {
    affine.for %i = 0 to %n {
      %x = affine.load %a[%i, %j + 1] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @chain(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %x = affine.load %b[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"chain: by dataflow, fused and forwarded"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"chain: by dataflow, with a shift for the sum"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
    %y = arith.shli %x, %one : i32
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"chain: the sum gains a promise"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
    %y = arith.addi %x, %x overflow<nsw> : i32
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"chain: a store is lost"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"chain: one operand is the old value"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %old = affine.load %b[%i] : memref<?xi32>
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
    %y = arith.addi %x, %old : i32
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @twice(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i + 1] : memref<?xi32>
    %y = affine.load %a[%i + 1] : memref<?xi32>
    %z = arith.muli %y, %y : i32
    affine.store %z, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"twice: by dataflow, distributed"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i + 1] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %y = affine.load %a[%i + 1] : memref<?xi32>
    %z = arith.muli %y, %y : i32
    affine.store %z, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"twice: the wrong store comes last"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %y = affine.load %a[%i + 1] : memref<?xi32>
    %z = arith.muli %y, %y : i32
    affine.store %z, %b[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i + 1] : memref<?xi32>
  }
  return
}

func.func @positive(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %v = affine.load %a[%i, %j] : memref<?x?xi32>
      %z = arith.constant 0 : i32
      %p = arith.cmpi sgt, %v, %z : i32
      scf.if %p {
        affine.store %v, %b[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

func.func @"positive: by dataflow, under a branch on data"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %j = 0 to %m {
    affine.for %i = 0 to %n {
      %v = affine.load %a[%i, %j] : memref<?x?xi32>
      %z = arith.constant 0 : i32
      %p = arith.cmpi sgt, %v, %z : i32
      scf.if %p {
        affine.store %v, %b[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

func.func @"positive: the branch takes zero too"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %j = 0 to %m {
    affine.for %i = 0 to %n {
      %v = affine.load %a[%i, %j] : memref<?x?xi32>
      %z = arith.constant 0 : i32
      %p = arith.cmpi sge, %v, %z : i32
      scf.if %p {
        affine.store %v, %b[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

func.func @scatter(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %k = affine.load %b[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    %g = arith.index_cast %i : index to i32
    memref.store %g, %c[%at] : memref<?xi32>
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"scatter: by dataflow, with subscripts from data"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %k = affine.load %b[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    %g = arith.index_cast %i : index to i32
    memref.store %g, %c[%at] : memref<?xi32>
  }
  return
}

func.func @"scatter: the updates are reversed"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  affine.for %r = 0 to %n {
    %i = affine.apply affine_map<(d)[n] -> (n - 1 - d)>(%r)[%n]
    %k = affine.load %b[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    %g = arith.index_cast %i : index to i32
    memref.store %g, %c[%at] : memref<?xi32>
  }
  return
}

func.func @ragged(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %k = affine.load %b[%i] : memref<?xi32>
    %e = arith.index_cast %k : i32 to index
    scf.for %j = %c0 to %e step %c1 {
      %h = memref.load %c[%j] : memref<?xi32>
      %g = arith.addi %h, %k : i32
      memref.store %g, %c[%j] : memref<?xi32>
    }
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"ragged: by dataflow, round a loop that is not affine"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %k = affine.load %b[%i] : memref<?xi32>
    %e = arith.index_cast %k : i32 to index
    scf.for %j = %c0 to %e step %c1 {
      %h = memref.load %c[%j] : memref<?xi32>
      %g = arith.addi %h, %k : i32
      memref.store %g, %c[%j] : memref<?xi32>
    }
  }
  return
}

func.func @"ragged: that loop changes"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %k = affine.load %b[%i] : memref<?xi32>
    %e = arith.index_cast %k : i32 to index
    scf.for %j = %c0 to %e step %c1 {
      %h = memref.load %c[%j] : memref<?xi32>
      %g = arith.subi %h, %k : i32
      memref.store %g, %c[%j] : memref<?xi32>
    }
  }
  return
}

func.func @strided(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %q = affine.apply affine_map<(d)[n] -> (d * n)>(%i)[%n]
    %x = memref.load %a[%q] : memref<?xi32>
    memref.store %x, %b[%q] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %q = affine.apply affine_map<(d)[n] -> (d * n)>(%i)[%n]
    %x = memref.load %b[%q] : memref<?xi32>
    affine.store %x, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"strided: by fuse"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %q = affine.apply affine_map<(d)[n] -> (d * n)>(%i)[%n]
    %x = memref.load %a[%q] : memref<?xi32>
    memref.store %x, %b[%q] : memref<?xi32>
    affine.store %x, %c[%i] : memref<?xi32>
  }
  return
}

func.func @ahead(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %y = affine.load %b[%i + 1] : memref<?xi32>
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"ahead: fusion reads too early"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
    %y = affine.load %b[%i + 1] : memref<?xi32>
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @unequal(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  affine.for %i = 0 to affine_map<()[n] -> (n + 1)>()[%n] {
    %y = affine.load %a[%i] : memref<?xi32>
    affine.store %y, %c[%i] : memref<?xi32>
  }
  return
}

func.func @"unequal: fusion loses an iteration"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
    affine.store %x, %c[%i] : memref<?xi32>
  }
  return
}

func.func @truths(%n: index, %s: index, %a: memref<?xi1>) {
  %true = arith.constant true
  affine.for %i = 0 to %n {
    affine.store %true, %a[%i] : memref<?xi1>
  }
  return
}

func.func @"truths: a comparison that holds may be poison"(%n: index, %s: index, %a: memref<?xi1>) {
  %c1 = arith.constant 1 : index
  %p = arith.shli %c1, %s : index
  affine.for %i = 0 to %n {
    %least = arith.minsi %p, %i : index
    %true = arith.cmpi sle, %least, %i : index
    affine.store %true, %a[%i] : memref<?xi1>
  }
  return
}

func.func @gather(%tokens: memref<90xi64>, %table: memref<50x70xf32>, %rows: memref<90x70xf32>) {
  %narrow = memref.alloca() : memref<90xi32>
  affine.for %i = 0 to 90 {
    %token = affine.load %tokens[%i] : memref<90xi64>
    %low = arith.trunci %token : i64 to i32
    affine.store %low, %narrow[%i] : memref<90xi32>
  }
  affine.for %j = 0 to 70 {
    affine.for %i = 0 to 90 {
      %low = affine.load %narrow[%i] : memref<90xi32>
      %row = arith.index_cast %low : i32 to index
      %x = memref.load %table[%row, %j] : memref<50x70xf32>
      affine.store %x, %rows[%i, %j] : memref<90x70xf32>
    }
  }
  return
}

func.func @"gather: by dataflow"(%tokens: memref<90xi64>, %table: memref<50x70xf32>, %rows: memref<90x70xf32>) {
  affine.for %i = 0 to 90 {
    affine.for %j = 0 to 70 {
      %token = affine.load %tokens[%i] : memref<90xi64>
      %low = arith.trunci %token : i64 to i32
      %row = arith.index_cast %low : i32 to index
      %x = memref.load %table[%row, %j] : memref<50x70xf32>
      affine.store %x, %rows[%i, %j] : memref<90x70xf32>
    }
  }
  return
}

func.func @"gather: the fused cast keeps the high bits, so unknown"(%tokens: memref<90xi64>, %table: memref<50x70xf32>, %rows: memref<90x70xf32>) {
  affine.for %i = 0 to 90 {
    affine.for %j = 0 to 70 {
      %token = affine.load %tokens[%i] : memref<90xi64>
      %low = arith.ori %token, %token : i64
      %row = arith.index_cast %low : i64 to index
      %x = memref.load %table[%row, %j] : memref<50x70xf32>
      affine.store %x, %rows[%i, %j] : memref<90x70xf32>
    }
  }
  return
}
