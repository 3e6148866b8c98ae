// Loops that hand a new allocation to their next iteration.

func.func @kept(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  return %x : i32
}

func.func @"kept: by lockstep"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.if %owned { memref.dealloc %b : memref<i32> }
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  return %x : i32
}

func.func @"kept: freed before it is read"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    scf.if %owned { memref.dealloc %b : memref<i32> }
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  return %x : i32
}

func.func @"kept: the new one is freed"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    memref.dealloc %next : memref<i32>
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  return %x : i32
}

func.func @"kept: the flag is set too early"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %yes) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.if %owned { memref.store %new, %b[] : memref<i32> }
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  return %x : i32
}

func.func @"kept: freed twice at the end"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.if %owned { memref.dealloc %b : memref<i32> }
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  return %x : i32
}

func.func @freed(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.if %owned { memref.dealloc %b : memref<i32> }
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  return %x : i32
}

func.func @"freed: each but the last is lost"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  return %x : i32
}

func.func @"freed: the last is lost"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.if %owned { memref.dealloc %b : memref<i32> }
    scf.yield %next, %yes : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  return %x : i32
}

func.func @"freed: the flag never turns"(%n: index, %start: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%b = %start, %owned = %no) -> (memref<i32>, i1) {
    %next = memref.alloc() : memref<i32>
    %old = memref.load %b[] : memref<i32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %next[] : memref<i32>
    scf.if %owned { memref.dealloc %b : memref<i32> }
    scf.yield %next, %no : memref<i32>, i1
  }
  %x = memref.load %r#0[] : memref<i32>
  scf.if %r#1 { memref.dealloc %r#0 : memref<i32> }
  return %x : i32
}
