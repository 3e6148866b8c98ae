// Lockstep on branches, while loops and events.

func.func private @log(i32)

func.func private @look(memref<?xi32>)

func.func @copy(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"copy: by lockstep, as a while"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 1 : index
  %end = scf.while (%k = %c0) : (index) -> index {
    %go = arith.cmpi slt, %k, %n : index
    scf.condition(%go) %k : index
  } do {
    ^bb0(%i: index):
    %x = memref.load %a[%i] : memref<?xi32>
    memref.store %x, %b[%i] : memref<?xi32>
    %next = arith.addi %i, %step : index
    scf.yield %next : index
  }
  return
}

func.func @"copy: the while runs once more"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 1 : index
  %end = scf.while (%k = %c0) : (index) -> index {
    %go = arith.cmpi sle, %k, %n : index
    scf.condition(%go) %k : index
  } do {
    ^bb0(%i: index):
    %x = memref.load %a[%i] : memref<?xi32>
    memref.store %x, %b[%i] : memref<?xi32>
    %next = arith.addi %i, %step : index
    scf.yield %next : index
  }
  return
}

func.func @"copy: the while compares unsigned"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 1 : index
  %end = scf.while (%k = %c0) : (index) -> index {
    %go = arith.cmpi ult, %k, %n : index
    scf.condition(%go) %k : index
  } do {
    ^bb0(%i: index):
    %x = memref.load %a[%i] : memref<?xi32>
    memref.store %x, %b[%i] : memref<?xi32>
    %next = arith.addi %i, %step : index
    scf.yield %next : index
  }
  return
}

func.func @"copy: a store before the loop is new"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %y = affine.load %a[0] : memref<?xi32>
  affine.store %y, %b[1] : memref<?xi32>
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    affine.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @halve(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = scf.while (%k = %x) : (i32) -> i32 {
    %go = arith.cmpi ugt, %k, %one : i32
    scf.condition(%go) %k : i32
  } do {
    ^bb0(%v: i32):
    %h = arith.shrui %v, %one : i32
    scf.yield %h : i32
  }
  return %r : i32
}

func.func @"halve: by lockstep"(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = scf.while (%k = %x) : (i32) -> i32 {
    %go = arith.cmpi ugt, %k, %one : i32
    scf.condition(%go) %k : i32
  } do {
    ^bb0(%v: i32):
    %two = arith.constant 2 : i32
    %h = arith.divui %v, %two : i32
    scf.yield %h : i32
  }
  return %r : i32
}

func.func @"halve: it goes on once more"(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = scf.while (%k = %x) : (i32) -> i32 {
    %go = arith.cmpi uge, %k, %one : i32
    scf.condition(%go) %k : i32
  } do {
    ^bb0(%v: i32):
    %h = arith.shrui %v, %one : i32
    scf.yield %h : i32
  }
  return %r : i32
}

func.func @pick(%p: i1, %x: i32, %y: i32, %cell: memref<i32>) {
  scf.if %p {
    affine.store %x, %cell[] : memref<i32>
  } else {
    affine.store %y, %cell[] : memref<i32>
  }
  return
}

func.func @"pick: by lockstep, as a select"(%p: i1, %x: i32, %y: i32, %cell: memref<i32>) {
  %z = arith.select %p, %x, %y : i32
  affine.store %z, %cell[] : memref<i32>
  return
}

func.func @"pick: the arms are swapped"(%p: i1, %x: i32, %y: i32, %cell: memref<i32>) {
  scf.if %p {
    affine.store %y, %cell[] : memref<i32>
  } else {
    affine.store %x, %cell[] : memref<i32>
  }
  return
}

func.func @"pick: the test is another"(%p: i1, %x: i32, %y: i32, %cell: memref<i32>) {
  %q = arith.cmpi slt, %x, %y : i32
  scf.if %q {
    affine.store %x, %cell[] : memref<i32>
  } else {
    affine.store %y, %cell[] : memref<i32>
  }
  return
}

func.func @swap(%i: index, %j: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  memref.store %x, %a[%i] : memref<?xi32>
  memref.store %y, %a[%j] : memref<?xi32>
  return
}

func.func @"swap: the subscripts may be equal"(%i: index, %j: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  memref.store %y, %a[%j] : memref<?xi32>
  memref.store %x, %a[%i] : memref<?xi32>
  return
}

func.func @events(%x: i32, %y: i32, %a: memref<?xi32>, %b: memref<4xi32>) {
  func.call @log(%x) : (i32) -> ()
  func.call @log(%y) : (i32) -> ()
  affine.store %x, %a[0] : memref<?xi32>
  affine.store %x, %b[0] : memref<4xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"events: by lockstep, as no call sees the other buffer"(%x: i32, %y: i32, %a: memref<?xi32>, %b: memref<4xi32>) {
  affine.store %x, %b[0] : memref<4xi32>
  func.call @log(%x) : (i32) -> ()
  func.call @log(%y) : (i32) -> ()
  affine.store %x, %a[0] : memref<?xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"events: two calls are swapped"(%x: i32, %y: i32, %a: memref<?xi32>, %b: memref<4xi32>) {
  func.call @log(%y) : (i32) -> ()
  func.call @log(%x) : (i32) -> ()
  affine.store %x, %a[0] : memref<?xi32>
  affine.store %x, %b[0] : memref<4xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"events: a store passes a call that sees it"(%x: i32, %y: i32, %a: memref<?xi32>, %b: memref<4xi32>) {
  func.call @log(%x) : (i32) -> ()
  func.call @log(%y) : (i32) -> ()
  affine.store %x, %b[0] : memref<4xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  affine.store %x, %a[0] : memref<?xi32>
  return
}

func.func @bits() -> i32 {
  %nan = arith.constant 0x7FC00000 : f32
  %r = llvm.bitcast %nan : f32 to i32
  return %r : i32
}

func.func @"bits: an op without semantics sees the sign of a NaN, so unknown"() -> i32 {
  %nan = arith.constant 0xFFC00000 : f32
  %r = llvm.bitcast %nan : f32 to i32
  return %r : i32
}

func.func @poisoned(%x: i32) {
  %p = ub.poison : i32
  func.call @log(%p) : (i32) -> ()
  func.call @log(%x) : (i32) -> ()
  return
}

func.func @"poisoned: a poison operand excuses no other call"(%x: i32) {
  func.call @log(%x) : (i32) -> ()
  return
}

func.func @scope(%x: i32) {
  %size = arith.constant 1 : index
  %a = memref.alloca(%size) : memref<?xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  func.call @log(%x) : (i32) -> ()
  return
}

func.func @"scope: a buffer that a call has seen ends early, so unknown"(%x: i32) {
  %size = arith.constant 1 : index
  memref.alloca_scope {
    %a = memref.alloca(%size) : memref<?xi32>
    func.call @look(%a) : (memref<?xi32>) -> ()
  }
  func.call @log(%x) : (i32) -> ()
  return
}

func.func private @stride(memref<4xi32, strided<[?]>>) -> index

func.func @layout() -> index {
  %a = memref.alloc() : memref<4xi32, strided<[2]>>
  %any = memref.cast %a : memref<4xi32, strided<[2]>> to memref<4xi32, strided<[?]>>
  %r = func.call @stride(%any) : (memref<4xi32, strided<[?]>>) -> index
  return %r : index
}

func.func @"layout: a call sees another stride, so unknown"() -> index {
  %a = memref.alloc() : memref<4xi32, strided<[3]>>
  %any = memref.cast %a : memref<4xi32, strided<[3]>> to memref<4xi32, strided<[?]>>
  %r = func.call @stride(%any) : (memref<4xi32, strided<[?]>>) -> index
  return %r : index
}

func.func @"checked shift"(%d: i32, %A: memref<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c31 = arith.constant 31 : i32
  %c100 = arith.constant 100 : i32
  %ok = arith.cmpi ule, %d, %c31 : i32
  %b = arith.shrui %c100, %d : i32
  %e = scf.while (%i = %c0) : (i32) -> i32 {
    cf.assert %ok, "shift"
    %c = arith.cmpi slt, %i, %b : i32
    scf.condition(%c) %i : i32
  } do {
  ^bb0(%j: i32):
    memref.store %j, %A[] : memref<i32>
    %x = arith.addi %j, %c1 : i32
    scf.yield %x : i32
  }
  return
}

func.func @"checked shift: a branch on poison comes before the assertion in a while, so unknown"(%d: i32, %A: memref<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c31 = arith.constant 31 : i32
  %c100 = arith.constant 100 : i32
  %ok = arith.cmpi ule, %d, %c31 : i32
  %b = arith.shrui %c100, %d : i32
  %q = arith.cmpi slt, %c0, %b : i32
  scf.if %q {
    %u = memref.load %A[] : memref<i32>
  }
  %e = scf.while (%i = %c0) : (i32) -> i32 {
    cf.assert %ok, "shift"
    %c = arith.cmpi slt, %i, %b : i32
    scf.condition(%c) %i : i32
  } do {
  ^bb0(%j: i32):
    memref.store %j, %A[] : memref<i32>
    %x = arith.addi %j, %c1 : i32
    scf.yield %x : i32
  }
  return
}

func.func @wait(%p: i1, %q: i1) {
  scf.while : () -> () {
    scf.condition(%p)
  } do {
    scf.yield
  }
  return
}

func.func @"wait: it waits for another flag"(%p: i1, %q: i1) {
  scf.while : () -> () {
    scf.condition(%q)
  } do {
    scf.yield
  }
  return
}

func.func @fill(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.store %x, %a[0] : memref<?xi32>
  affine.for %i = 1 to %n {
    affine.store %x, %a[%i - 1] : memref<?xi32>
  }
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"fill: the loop is shifted"(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.store %x, %a[0] : memref<?xi32>
  affine.for %i = 2 to affine_map<()[n] -> (n + 1)>()[%n] {
    affine.store %x, %a[%i - 1] : memref<?xi32>
  }
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"fill: another value is stored before the loop"(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.store %y, %a[0] : memref<?xi32>
  affine.for %i = 1 to %n {
    affine.store %x, %a[%i - 1] : memref<?xi32>
  }
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @seen(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.store %x, %a[0] : memref<?xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"seen: the call sees another value"(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xi32>
  }
  affine.store %y, %a[0] : memref<?xi32>
  func.call @look(%a) : (memref<?xi32>) -> ()
  return
}

func.func @difference(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.subi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"difference: the carried value starts at zero"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %s = affine.for %i = 0 to %n iter_args(%t = %zero) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.subi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @scratch(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  %t = memref.alloca() : memref<2xi32>
  affine.store %x, %t[1] : memref<2xi32>
  affine.for %i = 0 to %n {
    affine.store %x, %t[0] : memref<2xi32>
  }
  scf.if %p {
    affine.store %y, %t[0] : memref<2xi32>
  }
  %r = affine.load %t[1] : memref<2xi32>
  affine.store %r, %a[0] : memref<?xi32>
  return
}

func.func @"scratch: a cell that neither loop nor branch writes differs"(%n: index, %p: i1, %x: i32, %y: i32, %a: memref<?xi32>) {
  %t = memref.alloca() : memref<2xi32>
  affine.store %y, %t[1] : memref<2xi32>
  affine.for %i = 0 to %n {
    affine.store %x, %t[0] : memref<2xi32>
  }
  scf.if %p {
    affine.store %y, %t[0] : memref<2xi32>
  }
  %r = affine.load %t[1] : memref<2xi32>
  affine.store %r, %a[0] : memref<?xi32>
  return
}
