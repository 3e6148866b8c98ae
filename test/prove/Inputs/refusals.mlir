// Loops that a rule must leave alone, also where no wrong proof is known to follow.

func.func @nothing(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  return
}

func.func @"nothing: the first loop may not end, so no merge"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %i = 0 to 500 {
    scf.while : () -> () {
      scf.condition(%p)
    } do {
      scf.yield
    }
    affine.store %x, %a[%i] : memref<?xi32>
  }
  %between = affine.load %small[symbol(%n)] : memref<4xi32>
  affine.for %i = 500 to 1000 {
    scf.while : () -> () {
      scf.condition(%p)
    } do {
      scf.yield
    }
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"nothing: a limit moves with the tile, so no untile"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %t = 0 to 1000 step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to min affine_map<(d) -> (d + 4, d * 2 + 2)>(%t) {
      affine.store %x, %a[%i] : memref<?xi32>
    }
    
  }
  return
}

func.func @"nothing: the body sees the tile, so no untile"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %t = 0 to 1000 step 4 {
    affine.for %i = affine_map<(d) -> (d)>(%t) to affine_map<(d) -> (d + 4)>(%t) {
      affine.store %x, %a[%i + %t] : memref<?xi32>
    }
    
  }
  return
}

func.func @"nothing: the points may pass 2^63, so no untile"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %t = 0 to %n step 4 {
    affine.for %i = affine_map<(d) -> (d floordiv 2)>(%t) to affine_map<(d) -> (d floordiv 2 + 4)>(%t) {
      affine.store %x, %a[0] : memref<?xi32>
    }
  }
  return
}

func.func @"nothing: a tile may not end, so no untile"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %t = 0 to 1000 step 4 {
    affine.for %j = 0 to 1000 {
      affine.for %i = affine_map<(d) -> (d)>(%t) to affine_map<(d) -> (d + 4)>(%t) {
        scf.while : () -> () {
          scf.condition(%p)
        } do {
          scf.yield
        }
        affine.store %x, %a[%i * 1000 + %j] : memref<?xi32>
      }
      
    }
    
  }
  return
}

func.func @"nothing: the flat loop starts at one, so no uncoalesce"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %i = 1 to 1000 {
    affine.store %x, %a[%i floordiv 10 * 3 + %i mod 10] : memref<?xi32>
  }
  return
}

func.func @"nothing: the steps differ, so no fuse"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %i = 0 to 1000 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.for %i = 0 to 2000 step 2 {
    affine.store %x, %a[%i + 1000] : memref<?xi32>
  }
  return
}

func.func @"nothing: the second loop may not end, so no fuse"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %i = 0 to 1000 {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.for %i = 0 to 1000 {
    scf.while : () -> () {
      scf.condition(%p)
    } do {
      scf.yield
    }
    affine.store %x, %a[%i + 1000] : memref<?xi32>
  }
  return
}

func.func @"nothing: only a check on data keeps two stores apart, so no fuse"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %i = 0 to 1000 {
    %k = affine.load %small[0] : memref<4xi32>
    %at = arith.index_cast %k : i32 to index
    %unused = memref.load %small[%at] : memref<4xi32>
    memref.store %x, %a[%at] : memref<?xi32>
  }
  affine.for %i = 0 to 1000 {
    affine.store %x, %a[%i + 4] : memref<?xi32>
  }
  return
}

func.func @"nothing: only a check behind data keeps two stores apart, so no fuse"(%n: index, %p: i1, %x: i32, %a: memref<?xi32>, %small: memref<4xi32>) {
  affine.for %i = 0 to 1000 {
    %k = affine.load %small[0] : memref<4xi32>
    %go = arith.cmpi ne, %k, %x : i32
    scf.if %go {
      %unused = affine.load %small[%i] : memref<4xi32>
      affine.store %x, %a[%i] : memref<?xi32>
    }
  }
  affine.for %i = 0 to 1000 {
    affine.store %x, %a[%i + 4] : memref<?xi32>
  }
  return
}
