// Untile, unspecialize and uncoalesce.

func.func @double(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"double: by untile"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] {
      %x = affine.load %a[%i] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"double: the last tile is whole"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to affine_map<(d) -> (d + 4)>(%t) {
      %x = affine.load %a[%i] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"double: the tiles overlap"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 5, n)>(%t)[%n] {
      %x = affine.load %a[%i] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"double: the tiles stop early"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to affine_map<()[n] -> (n - 1)>()[%n] step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] {
      %x = affine.load %a[%i] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"double: the body uses the tile"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] {
      %x = affine.load %a[%t] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"double: by unspecialize"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.if affine_set<(t)[n] : (n - t - 4 >= 0)>(%t)[%n] {
      affine.for %i = affine_map<(d) -> (d)>(%t) to affine_map<(d) -> (d + 4)>(%t) {
        %x = affine.load %a[%i] : memref<?xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%i] : memref<?xi32>
      }
    } else {
      affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] {
        %x = affine.load %a[%i] : memref<?xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%i] : memref<?xi32>
      }
    }
  }
  return
}

func.func @"double: a partial tile counts as full"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.if affine_set<(t)[n] : (n - t - 3 >= 0)>(%t)[%n] {
      affine.for %i = affine_map<(d) -> (d)>(%t) to affine_map<(d) -> (d + 4)>(%t) {
        %x = affine.load %a[%i] : memref<?xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%i] : memref<?xi32>
      }
    } else {
      affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] {
        %x = affine.load %a[%i] : memref<?xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%i] : memref<?xi32>
      }
    }
  }
  return
}

func.func @"double: the full tile has another body"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.if affine_set<(t)[n] : (n - t - 4 >= 0)>(%t)[%n] {
      affine.for %i = affine_map<(d) -> (d)>(%t) to affine_map<(d) -> (d + 4)>(%t) {
        %x = affine.load %a[%i] : memref<?xi32>
        %y = arith.muli %x, %x : i32
        affine.store %y, %a[%i] : memref<?xi32>
      }
    } else {
      affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] {
        %x = affine.load %a[%i] : memref<?xi32>
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%i] : memref<?xi32>
      }
    }
  }
  return
}

func.func @thirds(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n step 3 {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"thirds: a tile is no multiple of the step"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d)[n] -> (d + 4, n)>(%t)[%n] step 3 {
      %x = affine.load %a[%i] : memref<?xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @diagonal(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"diagonal: by untile"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %ii = 0 to %n step 4 {
    affine.for %jj = 0 to %m step 4 {
      affine.for %i = affine_map<(d) -> (d)>(%ii) to min affine_map<(d)[n] -> (d + 4, n)>(%ii)[%n] {
        affine.for %j = affine_map<(d) -> (d)>(%jj) to min affine_map<(d)[n] -> (d + 4, n)>(%jj)[%m] {
          %x = affine.load %a[%i, %j] : memref<?x?xi32>
          affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
        }
      }
    }
  }
  return
}

func.func @narrow(%rows: i32, %columns: i32, %a: memref<?x?xi32>) {
  %n = arith.index_cast %rows : i32 to index
  %m = arith.index_cast %columns : i32 to index
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"narrow: by uncoalesce"(%rows: i32, %columns: i32, %a: memref<?x?xi32>) {
  %n = arith.index_cast %rows : i32 to index
  %m = arith.index_cast %columns : i32 to index
  affine.if affine_set<()[m] : (m >= 0)>()[%m] {
    affine.for %k = 0 to affine_map<()[n, m] -> (n * m)>()[%n, %m] {
      %i = affine.apply affine_map<(d)[n] -> (d floordiv n)>(%k)[%m]
      %j = affine.apply affine_map<(d)[n] -> (d mod n)>(%k)[%m]
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
    }
  }
  return
}

func.func @"narrow: both sizes may be negative"(%rows: i32, %columns: i32, %a: memref<?x?xi32>) {
  %n = arith.index_cast %rows : i32 to index
  %m = arith.index_cast %columns : i32 to index
  affine.for %k = 0 to affine_map<()[n, m] -> (n * m)>()[%n, %m] {
    %i = affine.apply affine_map<(d)[n] -> (d floordiv n)>(%k)[%m]
    %j = affine.apply affine_map<(d)[n] -> (d mod n)>(%k)[%m]
    %x = affine.load %a[%i, %j] : memref<?x?xi32>
    affine.store %x, %a[%i + 1, %j + 1] : memref<?x?xi32>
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

func.func @"antidiagonal: tiles reverse a dependence"(%n: index, %m: index, %a: memref<?x?xi32>, %b: memref<?x?xi32>) {
  affine.for %ii = 0 to %n step 4 {
    affine.for %jj = 0 to %m step 4 {
      affine.for %i = affine_map<(d) -> (d)>(%ii) to min affine_map<(d)[n] -> (d + 4, n)>(%ii)[%n] {
        affine.for %j = affine_map<(d) -> (d)>(%jj) to min affine_map<(d)[n] -> (d + 4, n)>(%jj)[%m] {
          %x = affine.load %a[%i, %j + 1] : memref<?x?xi32>
          affine.store %x, %a[%i + 1, %j] : memref<?x?xi32>
        }
      }
    }
  }
  return
}

func.func @bounded(%n: index, %m: index, %small: memref<4x4xi32>, %cell: memref<i32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %x = affine.load %small[%i, %j] : memref<4x4xi32>
      %y = affine.load %cell[] : memref<i32>
      %z = arith.subi %x, %y : i32
      %w = arith.muli %z, %z : i32
      affine.store %w, %cell[] : memref<i32>
    }
  }
  return
}

func.func @"bounded: by untile, since a second tile would be out of bounds"(%n: index, %m: index, %small: memref<4x4xi32>, %cell: memref<i32>) {
  affine.for %ii = 0 to %n step 4 {
    affine.for %jj = 0 to %m step 4 {
      affine.for %i = affine_map<(d) -> (d)>(%ii) to min affine_map<(d)[n] -> (d + 4, n)>(%ii)[%n] {
        affine.for %j = affine_map<(d) -> (d)>(%jj) to min affine_map<(d)[n] -> (d + 4, n)>(%jj)[%m] {
          %x = affine.load %small[%i, %j] : memref<4x4xi32>
          %y = affine.load %cell[] : memref<i32>
          %z = arith.subi %x, %y : i32
          %w = arith.muli %z, %z : i32
          affine.store %w, %cell[] : memref<i32>
        }
      }
    }
  }
  return
}

func.func @fill(%n: index, %p: i1, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"fill: the special case may divide by zero"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>) {
  scf.if %p {
    affine.for %i = 0 to %n {
      %unused = arith.divui %x, %x : i32
      affine.store %x, %a[%i] : memref<?xi32>
    }
  } else {
    affine.for %i = 0 to %n {
      affine.store %x, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @guarded(%n: index, %p: i1, %x: i32, %a: memref<?xi32>) {
  scf.if %p {
    affine.for %i = 0 to %n {
      affine.store %x, %a[%i] : memref<?xi32>
    }
  } else {
    affine.for %i = 0 to %n {
      %unused = arith.divui %x, %x : i32
      affine.store %x, %a[%i] : memref<?xi32>
    }
  }
  return
}

func.func @"guarded: the general case may divide by zero"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %unused = arith.divui %x, %x : i32
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @spoiled(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %cell: memref<i32>) {
  %poison = ub.poison : i32
  %zero = arith.constant 0 : i32
  affine.store %poison, %cell[] : memref<i32>
  affine.for %i = 0 to %n {
    affine.store %zero, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"spoiled: the special case reads poison"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %cell: memref<i32>) {
  %poison = ub.poison : i32
  %zero = arith.constant 0 : i32
  affine.store %poison, %cell[] : memref<i32>
  scf.if %p {
    affine.for %i = 0 to %n {
      %y = affine.load %cell[] : memref<i32>
      %z = arith.andi %y, %zero : i32
      affine.store %z, %a[%i] : memref<?xi32>
    }
  } else {
    affine.for %i = 0 to %n {
      affine.store %zero, %a[%i] : memref<?xi32>
    }
  }
  return
}
