// Gives a random program its arguments from the global @words, and hashes all that it leaves.

!A = memref<?x?xi32>
!B = memref<24xi32>
!F = memref<10x10xf32>
!G = memref<?xf32>
!Program = (index, index, i32, f32, !A, !B, !F, !G) -> (i32, f32)

func.func private @word(%at: index) -> (i32, index) {
  %c1 = arith.constant 1 : index
  %words = memref.get_global @words : !Words
  %word = memref.load %words[%at] : !Words
  %next = arith.addi %at, %c1 : index
  return %word, %next : i32, index
}

func.func private @size(%at: index) -> (index, index) {
  %word, %next = call @word(%at) : (index) -> (i32, index)
  %size = arith.index_cast %word : i32 to index
  return %size, %next : index, index
}

// Also gives the position of the next input.
func.func private @arguments(%start: index) -> (index, index, i32, f32, !A, !B, !F, !G, index) {
  %words = memref.get_global @words : !Words
  %n, %0 = call @size(%start) : (index) -> (index, index)
  %m, %1 = call @size(%0) : (index) -> (index, index)
  %x, %2 = call @word(%1) : (index) -> (i32, index)
  %bits, %3 = call @word(%2) : (index) -> (i32, index)
  %y = arith.bitcast %bits : i32 to f32
  %rows, %4 = call @size(%3) : (index) -> (index, index)
  %columns, %a = call @size(%4) : (index) -> (index, index)
  %area = arith.muli %rows, %columns : index
  %b = affine.apply affine_map<()[a, area] -> (a + area + 1)>()[%a, %area]
  %f = affine.apply affine_map<()[b] -> (b + 26)>()[%b]
  %5 = affine.apply affine_map<()[f] -> (f + 100)>()[%f]
  %length, %g = call @size(%5) : (index) -> (index, index)
  %end = arith.addi %g, %length : index

  %A = memref.alloc(%rows, %columns) : !A
  %B = memref.alloc() : !B
  %F = memref.alloc() : !F
  %G = memref.alloc(%length) : !G
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %word = affine.load %words[symbol(%a) + %i * symbol(%columns) + %j] : !Words
      affine.store %word, %A[%i, %j] : !A
    }
  }
  affine.for %i = 0 to 24 {
    %word = affine.load %words[symbol(%b) + %i] : !Words
    affine.store %word, %B[%i] : !B
  }
  affine.for %i = 0 to 10 {
    affine.for %j = 0 to 10 {
      %word = affine.load %words[symbol(%f) + %i * 10 + %j] : !Words
      %float = arith.bitcast %word : i32 to f32
      affine.store %float, %F[%i, %j] : !F
    }
  }
  affine.for %i = 0 to %length {
    %word = affine.load %words[symbol(%g) + %i] : !Words
    %float = arith.bitcast %word : i32 to f32
    affine.store %float, %G[%i] : !G
  }
  return %n, %m, %x, %y, %A, %B, %F, %G, %end : index, index, i32, f32, !A, !B, !F, !G, index
}

func.func private @hash_integer(%hash: i64, %integer: i32) -> i64 {
  %prime = arith.constant 1099511628211 : i64
  %wide = arith.extui %integer : i32 to i64
  %mixed = arith.xori %hash, %wide : i64
  %next = arith.muli %mixed, %prime : i64
  return %next : i64
}

// All NaNs are equal. One is replaced before the cast, since its bits are not fixed.
func.func private @hash_float(%hash: i64, %float: f32) -> i64 {
  %marker = arith.constant 1.2345e-30 : f32
  %is_nan = arith.cmpf uno, %float, %float : f32
  %number = arith.select %is_nan, %marker, %float : f32
  %bits = arith.bitcast %number : f32 to i32
  %next = call @hash_integer(%hash, %bits) : (i64, i32) -> i64
  return %next : i64
}

func.func private @digest(%x: i32, %y: f32, %A: !A, %B: !B, %F: !F, %G: !G) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %A, %c0 : !A
  %columns = memref.dim %A, %c1 : !A
  %length = memref.dim %G, %c0 : !G
  %seed = arith.constant 1 : i64
  %0 = call @hash_integer(%seed, %x) : (i64, i32) -> i64
  %1 = call @hash_float(%0, %y) : (i64, f32) -> i64
  %2 = affine.for %i = 0 to %rows iter_args(%outer = %1) -> i64 {
    %row = affine.for %j = 0 to %columns iter_args(%hash = %outer) -> i64 {
      %cell = affine.load %A[%i, %j] : !A
      %next = func.call @hash_integer(%hash, %cell) : (i64, i32) -> i64
      affine.yield %next : i64
    }
    affine.yield %row : i64
  }
  %3 = affine.for %i = 0 to 24 iter_args(%hash = %2) -> i64 {
    %cell = affine.load %B[%i] : !B
    %next = func.call @hash_integer(%hash, %cell) : (i64, i32) -> i64
    affine.yield %next : i64
  }
  %4 = affine.for %i = 0 to 100 iter_args(%hash = %3) -> i64 {
    %cell = affine.load %F[%i floordiv 10, %i mod 10] : !F
    %next = func.call @hash_float(%hash, %cell) : (i64, f32) -> i64
    affine.yield %next : i64
  }
  %5 = affine.for %i = 0 to %length iter_args(%hash = %4) -> i64 {
    %cell = affine.load %G[%i] : !G
    %next = func.call @hash_float(%hash, %cell) : (i64, f32) -> i64
    affine.yield %next : i64
  }
  return %5 : i64
}
