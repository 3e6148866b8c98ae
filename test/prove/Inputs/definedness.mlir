// The target may not be undefined where the source is defined.

func.func private @log(i32)

func.func private @keep(memref<?xi32>)

func.func private @fetch() -> memref<?xi32>

memref.global "private" constant @table : memref<i32> = dense<7>

func.func @divide(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %q = arith.divui %x, %y : i32
    affine.store %q, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"divide: a division leaves a loop that may be empty"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %q = arith.divui %x, %y : i32
  affine.for %i = 0 to %n {
    affine.store %q, %a[%i] : memref<?xi32>
  }
  return
}

func.func @always(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  affine.for %i = 0 to 900 {
    %q = arith.divui %x, %y : i32
    affine.store %q, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"always: by lockstep, since the loop runs"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %q = arith.divui %x, %y : i32
  affine.for %i = 0 to 900 {
    affine.store %q, %a[%i] : memref<?xi32>
  }
  return
}

func.func @endless(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %yes = arith.constant true
  scf.while : () -> () {
    scf.condition(%yes)
  } do {
    func.call @log(%x) : (i32) -> ()
    scf.yield
  }
  %q = arith.divui %x, %y : i32
  affine.store %q, %a[0] : memref<?xi32>
  return
}

func.func @"endless: a division passes an endless loop, so unknown"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %q = arith.divui %x, %y : i32
  %yes = arith.constant true
  scf.while : () -> () {
    scf.condition(%yes)
  } do {
    func.call @log(%x) : (i32) -> ()
    scf.yield
  }
  affine.store %q, %a[0] : memref<?xi32>
  return
}

func.func @asserted(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %zero = arith.constant 0 : i32
  %ok = arith.cmpi ne, %y, %zero : i32
  cf.assert %ok, "no divisor"
  %q = arith.divui %x, %y : i32
  affine.store %q, %a[0] : memref<?xi32>
  return
}

func.func @"asserted: by lockstep"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %zero = arith.constant 0 : i32
  %ok = arith.cmpi ne, %y, %zero : i32
  cf.assert %ok, "no divisor"
  %q = arith.divui %x, %y : i32
  %same = arith.ori %q, %q : i32
  affine.store %same, %a[0] : memref<?xi32>
  return
}

func.func @"asserted: a division passes its assertion, so unknown"(%n: index, %x: i32, %y: i32, %a: memref<?xi32>) {
  %q = arith.divui %x, %y : i32
  %zero = arith.constant 0 : i32
  %ok = arith.cmpi ne, %y, %zero : i32
  cf.assert %ok, "no divisor"
  affine.store %q, %a[0] : memref<?xi32>
  return
}

func.func @gather(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"gather: an unused load is out of bounds"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    %unused = affine.load %a[%i + 1] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"gather: a loop of unused loads is out of bounds"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  affine.for %i = 0 to 3 {
    %unused = affine.load %a[%i] : memref<?xi32>
  }
  return
}

func.func @"gather: an unused load has a subscript from data"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    %at = arith.index_cast %k : i32 to index
    %unused = memref.load %a[%at] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"gather: by dataflow, through a scratch buffer"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %size = affine.max affine_map<()[n] -> (n, 0)>()[%n]
  %t = memref.alloc(%size) : memref<?xi32>
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    affine.store %k, %t[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %k = affine.load %t[%i] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  memref.dealloc %t : memref<?xi32>
  return
}

func.func @"gather: the scratch buffer may have a negative size"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %t = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    affine.store %k, %t[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %k = affine.load %t[%i] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"gather: one cell of the scratch buffer is never written"(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %size = affine.max affine_map<()[n] -> (n, 0)>()[%n]
  %t = memref.alloc(%size) : memref<?xi32>
  affine.for %i = 1 to %n {
    %k = affine.load %a[%i] : memref<?xi32>
    affine.store %k, %t[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %k = affine.load %t[%i] : memref<?xi32>
    affine.store %k, %b[%i] : memref<?xi32>
  }
  return
}

func.func @same(%x: i32, %y: i32) -> i32 {
  return %x : i32
}

func.func @"same: it branches on poison"(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y overflow<nsw> : i32
  %bit = arith.trunci %sum overflow<nuw> : i32 to i1
  %cell = memref.alloca() : memref<i32>
  scf.if %bit {
    affine.store %x, %cell[] : memref<i32>
  } else {
    affine.store %x, %cell[] : memref<i32>
  }
  %r = affine.load %cell[] : memref<i32>
  return %r : i32
}

func.func @"same: it divides the minimum"(%x: i32, %y: i32) -> i32 {
  %minus = arith.constant -1 : i32
  %unused = arith.divsi %x, %minus : i32
  return %x : i32
}

func.func @"same: it reads a freed buffer"(%x: i32, %y: i32) -> i32 {
  %cell = memref.alloc() : memref<i32>
  affine.store %x, %cell[] : memref<i32>
  memref.dealloc %cell : memref<i32>
  %r = affine.load %cell[] : memref<i32>
  return %r : i32
}

func.func @chosen(%p: i1, %x: i32) -> i32 {
  %first = memref.alloc() : memref<i32>
  %second = memref.alloc() : memref<i32>
  %cell = arith.select %p, %first, %second : memref<i32>
  affine.store %x, %cell[] : memref<i32>
  %r = affine.load %cell[] : memref<i32>
  memref.dealloc %first : memref<i32>
  return %r : i32
}

func.func @"chosen: it reads a freed buffer through a choice"(%p: i1, %x: i32) -> i32 {
  %first = memref.alloc() : memref<i32>
  %second = memref.alloc() : memref<i32>
  %cell = arith.select %p, %first, %second : memref<i32>
  affine.store %x, %cell[] : memref<i32>
  memref.dealloc %first : memref<i32>
  %r = affine.load %cell[] : memref<i32>
  return %r : i32
}

func.func @loaded(%bounds: memref<i64>, %cell: memref<i32>, %x: i32) -> i1 {
  %from = memref.load %bounds[] : memref<i64>
  %one = arith.constant 1 : i64
  %to = arith.addi %from, %one : i64
  scf.for %i = %from to %to step %one : i64 {
    affine.store %x, %cell[] : memref<i32>
  }
  %limit = arith.constant 1125899906842624 : i64
  %r = arith.cmpi slt, %from, %limit : i64
  return %r : i1
}

func.func @"loaded: a bound that is no index is no size, so unknown"(%bounds: memref<i64>, %cell: memref<i32>, %x: i32) -> i1 {
  %from = memref.load %bounds[] : memref<i64>
  %one = arith.constant 1 : i64
  %to = arith.addi %from, %one : i64
  scf.for %i = %from to %to step %one : i64 {
    affine.store %x, %cell[] : memref<i32>
  }
  %r = arith.constant true
  return %r : i1
}

func.func @unsigned(%from: i64, %cell: memref<i32>, %x: i32) {
  %one = arith.constant 1 : i64
  %zero = arith.constant 0 : i64
  scf.for unsigned %i = %from to %zero step %one : i64 {
    affine.store %x, %cell[] : memref<i32>
  }
  return
}

func.func @"unsigned: an empty loop excuses nothing"(%from: i64, %cell: memref<i32>, %x: i32) {
  %one = arith.constant 1 : i64
  %zero = arith.constant 0 : i64
  scf.for %i = %from to %zero step %one : i64 {
    affine.store %x, %cell[] : memref<i32>
  }
  return
}

func.func @"same: it frees twice"(%x: i32, %y: i32) -> i32 {
  %cell = memref.alloc() : memref<i32>
  memref.dealloc %cell : memref<i32>
  memref.dealloc %cell : memref<i32>
  return %x : i32
}

func.func @"same: it frees in a loop"(%x: i32, %y: i32) -> i32 {
  %cell = memref.alloc() : memref<i32>
  affine.for %i = 0 to 2 {
    memref.dealloc %cell : memref<i32>
  }
  return %x : i32
}

func.func @"same: it stores to a constant"(%x: i32, %y: i32) -> i32 {
  %cell = memref.get_global @table : memref<i32>
  affine.store %x, %cell[] : memref<i32>
  return %x : i32
}

func.func @"same: a step may be zero"(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %step = arith.index_cast %y : i32 to index
  scf.for %i = %c0 to %c0 step %step {
  }
  return %x : i32
}

func.func @switch(%x: i32) {
  return
}

func.func @"switch: one without cases is given poison"(%x: i32) {
  %p = ub.poison : index
  scf.index_switch %p
  default {
    scf.yield
  }
  return
}

func.func @"switch: a jump without cases is given poison"(%x: i32) {
  %p = ub.poison : i32
  cf.switch %p : i32, [default: ^end]
^end:
  return
}

func.func @"empty middle"(%x: memref<?xi8>, %y: memref<?xi8>, %z: memref<?xi8>, %out: memref<i8>) -> i1 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i8
  %n = memref.dim %x, %c0 : memref<?xi8>
  %m = memref.dim %y, %c0 : memref<?xi8>
  %k = memref.dim %z, %c0 : memref<?xi8>
  affine.for %i = 0 to %n {
    affine.for %j = 1 to %m {
      affine.for %l = 0 to %k {
        affine.store %zero, %out[] : memref<i8>
      }
    }
  }
  %product = arith.muli %n, %k : index
  %fits = arith.cmpi sge, %product, %c0 : index
  return %fits : i1
}

func.func @"empty middle: the total trip count does not bound the outer loops, so unknown"(%x: memref<?xi8>, %y: memref<?xi8>, %z: memref<?xi8>, %out: memref<i8>) -> i1 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i8
  %n = memref.dim %x, %c0 : memref<?xi8>
  %m = memref.dim %y, %c0 : memref<?xi8>
  %k = memref.dim %z, %c0 : memref<?xi8>
  affine.for %i = 0 to %n {
    affine.for %j = 1 to %m {
      affine.for %l = 0 to %k {
        affine.store %zero, %out[] : memref<i8>
      }
    }
  }
  %true = arith.constant true
  return %true : i1
}

func.func @nothing(%n: index, %x: i32, %a: memref<?xi32>) {
  return
}

func.func @"nothing: a cast may fail, so unknown"(%n: index, %x: i32, %a: memref<?xi32>) {
  %unused = memref.cast %a : memref<?xi32> to memref<4xi32>
  return
}

func.func @"nothing: a counter may need all 64 bits, so unknown"(%n: index, %x: i32, %a: memref<?xi32>) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.index_cast %n : index to i64
  scf.for unsigned %i = %zero to %end step %one : i64 {
  }
  return
}

func.func @"nothing: a while counts to poison"(%n: index, %x: i32, %a: memref<?xi32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end = arith.shrui %one, %x : i32
  %r = scf.while (%k = %zero) : (i32) -> i32 {
    %go = arith.cmpi slt, %k, %end : i32
    scf.condition(%go) %k : i32
  } do {
  ^bb0(%i: i32):
    %next = arith.addi %i, %one : i32
    scf.yield %next : i32
  }
  return
}

func.func @shifted(%n: index, %x: i32, %a: memref<?xi32>) {
  %c1 = arith.constant 1 : index
  %s = arith.index_cast %x : i32 to index
  %at = arith.shli %c1, %s : index
  affine.for %i = 0 to %n {
    %y = memref.load %a[%at] : memref<?xi32>
    affine.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @"shifted: a loop that may be empty excuses no branch on poison"(%n: index, %x: i32, %a: memref<?xi32>) {
  %c1 = arith.constant 1 : index
  %s = arith.index_cast %x : i32 to index
  %at = arith.shli %c1, %s : index
  affine.for %i = 0 to %n {
    %y = memref.load %a[%at] : memref<?xi32>
    affine.store %y, %a[%i] : memref<?xi32>
  }
  scf.for %i = %at to %at step %c1 {
  }
  return
}

func.func @give() -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  return %a : memref<4xi32>
}

func.func @"give: the buffer is freed first"() -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return %a : memref<4xi32>
}

func.func @lend() {
  %size = arith.constant 1 : index
  %a = memref.alloc(%size) : memref<?xi32>
  func.call @keep(%a) : (memref<?xi32>) -> ()
  memref.dealloc %a : memref<?xi32>
  return
}

func.func @"lend: the buffer is freed first, so unknown"() {
  %size = arith.constant 1 : index
  %a = memref.alloc(%size) : memref<?xi32>
  memref.dealloc %a : memref<?xi32>
  func.call @keep(%a) : (memref<?xi32>) -> ()
  return
}

func.func @kept(%x: i32) {
  %size = arith.constant 1 : index
  %a = memref.alloca(%size) : memref<?xi32>
  func.call @keep(%a) : (memref<?xi32>) -> ()
  %h = func.call @fetch() : () -> memref<?xi32>
  affine.store %x, %h[0] : memref<?xi32>
  return
}

func.func @local() {
  %size = arith.constant 1 : index
  %a = memref.alloca(%size) : memref<?xi32>
  func.call @keep(%a) : (memref<?xi32>) -> ()
  return
}

func.func @"kept: the buffer has gone out of scope, so unknown"(%x: i32) {
  func.call @local() : () -> ()
  %h = func.call @fetch() : () -> memref<?xi32>
  affine.store %x, %h[0] : memref<?xi32>
  return
}

func.func @uncast(%any: memref<*xi32>) {
  return
}

func.func @"uncast: a cast may fail, so unknown"(%any: memref<*xi32>) {
  %a = memref.cast %any : memref<*xi32> to memref<4xi32>
  return
}

func.func @ranked(%any: memref<*xi32>) {
  %a = memref.cast %any : memref<*xi32> to memref<4xi32>
  return
}

func.func @"ranked: by lockstep, as the source makes that cast"(%any: memref<*xi32>) {
  %a = memref.cast %any : memref<*xi32> to memref<4xi32>
  return
}

func.func @"ranked: it is another cast, so unknown"(%any: memref<*xi32>) {
  %a = memref.cast %any : memref<*xi32> to memref<5xi32>
  return
}

func.func @apart(%x: i32, %y: i32, %stride: index) -> i32 {
  return %x : i32
}

func.func @"apart: a stride of zero joins two cells, so unknown"(%x: i32, %y: i32, %stride: index) -> i32 {
  %a = memref.alloca()[%stride] : memref<2xi32, strided<[?]>>
  affine.store %x, %a[0] : memref<2xi32, strided<[?]>>
  affine.store %y, %a[1] : memref<2xi32, strided<[?]>>
  %r = affine.load %a[0] : memref<2xi32, strided<[?]>>
  return %r : i32
}

func.func private @describe(memref<1xi32, strided<[?]>>)

func.func @described(%a: memref<i32>, %s: index, %t: index) {
  %one = memref.reinterpret_cast %a to offset: [0], sizes: [1], strides: [%s] : memref<i32> to memref<1xi32, strided<[?]>>
  func.call @describe(%one) : (memref<1xi32, strided<[?]>>) -> ()
  return
}

func.func @"described: the callee sees another stride, so unknown"(%a: memref<i32>, %s: index, %t: index) {
  %one = memref.reinterpret_cast %a to offset: [0], sizes: [1], strides: [%t] : memref<i32> to memref<1xi32, strided<[?]>>
  func.call @describe(%one) : (memref<1xi32, strided<[?]>>) -> ()
  return
}
