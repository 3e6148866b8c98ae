// Calls that may not return, and ops that may give another value each time.

func.func private @check(index)

func.func @guarded(%n: index, %x: i32, %a: memref<?xi32>) {
  func.call @check(%n) : (index) -> ()
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"guarded: by dataflow"(%n: index, %x: i32, %a: memref<?xi32>) {
  func.call @check(%n) : (index) -> ()
  affine.for %i = 0 to %n {
    affine.store %x, %a[symbol(%n) - 1 - %i] : memref<?xi32>
  }
  return
}

func.func @"guarded: the loop comes before the call"(%n: index, %x: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[symbol(%n) - 1 - %i] : memref<?xi32>
  }
  func.call @check(%n) : (index) -> ()
  return
}

func.func @sized(%n: index, %x: i32, %a: memref<?xi32>) {
  func.call @check(%n) : (index) -> ()
  affine.store %x, %a[symbol(%n)] : memref<?xi32>
  return
}

func.func @"sized: the call is given what only a later access shows"(%n: index, %x: i32, %a: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %clamped = arith.maxsi %n, %c0 : index
  func.call @check(%clamped) : (index) -> ()
  affine.for %i = 0 to 2 {
    affine.store %x, %a[symbol(%n)] : memref<?xi32>
  }
  return
}

func.func @each(%n: index, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    func.call @check(%i) : (index) -> ()
    %x = affine.load %a[%i] : memref<?xi32>
  }
  return
}

func.func @"each: the load comes before the call"(%n: index, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    func.call @check(%i) : (index) -> ()
  }
  return
}

func.func @then_read(%n: index, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    func.call @check(%i) : (index) -> ()
  }
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
  }
  return
}

func.func @"then_read: fused, so no fuse"(%n: index, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    func.call @check(%i) : (index) -> ()
    %x = affine.load %a[%i] : memref<?xi32>
  }
  return
}

func.func @frozen(%n: index, %a: memref<?xi32>, %out: memref<?x2xi32>) {
  affine.for %i = 0 to %n {
    %p = affine.load %a[%i] : memref<?xi32>
    %x = llvm.freeze %p : i32
    affine.for %j = 0 to 2 {
      affine.store %x, %out[%i, %j] : memref<?x2xi32>
    }
  }
  return
}

func.func @"frozen: by dataflow"(%n: index, %a: memref<?xi32>, %out: memref<?x2xi32>) {
  affine.for %i = 0 to %n {
    %p = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %x = llvm.freeze %p : i32
    affine.for %j = 0 to 2 {
      affine.store %x, %out[symbol(%n) - 1 - %i, %j] : memref<?x2xi32>
    }
  }
  return
}

func.func @"frozen: anew for each column, so unknown"(%n: index, %a: memref<?xi32>, %out: memref<?x2xi32>) {
  affine.for %j = 0 to 2 {
    affine.for %i = 0 to %n {
      %p = affine.load %a[%i] : memref<?xi32>
      %x = llvm.freeze %p : i32
      affine.store %x, %out[%i, %j] : memref<?x2xi32>
    }
  }
  return
}

func.func @"frozen: with two ops, so unknown"(%n: index, %a: memref<?xi32>, %out: memref<?x2xi32>) {
  affine.for %i = 0 to %n {
    %p = affine.load %a[%i] : memref<?xi32>
    %x = llvm.freeze %p : i32
    %y = llvm.freeze %p : i32
    affine.store %x, %out[%i, 0] : memref<?x2xi32>
    affine.store %y, %out[%i, 1] : memref<?x2xi32>
  }
  return
}
