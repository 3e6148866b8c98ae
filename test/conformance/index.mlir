// RUN: %conform %s %t

// each OP: add | sub | mul | and | or | xor | mins | minu | maxs | maxu
// with %a, %b: i64
func.func @total(%a: index, %b: index) -> index {
  %0 = index.$OP %a, %b
  return %0 : index
}

// each OP: divs | divu | rems | remu | ceildivu | floordivs
// with %a, %b: i64
// skips: 45 undefined
func.func @division(%a: index, %b: index) -> index {
  %0 = index.$OP %a, %b
  return %0 : index
}

// with %a, %b: 0 | 1 | -1 | 3 | -7 | 4611686018427387904
// skips: 6 undefined
func.func @ceildivs(%a: index, %b: index) -> index {
  %0 = index.ceildivs %a, %b
  return %0 : index
}

// with %a: -9223372036854775808 | 9223372036854775807
// with %b: 3 | -1
// skips: 1 undefined
func.func @ceildivs_at_the_ends(%a: index, %b: index) -> index {
  %0 = index.ceildivs %a, %b
  return %0 : index
}

// each OP: shl | shrs | shru
// with %a: i64
// with %b: 0 | 1 | 33 | 63 | 64 | -1
// skips: 42 poison
func.func @shift(%a: index, %b: index) -> index {
  %0 = index.$OP %a, %b
  return %0 : index
}

// each P: eq | ne | slt | sle | sgt | sge | ult | ule | ugt | uge
// with %a, %b: 0 | 1 | -1 | -9223372036854775808 | 9223372036854775807
func.func @cmp(%a: index, %b: index) -> i1 {
  %0 = index.cmp $P(%a, %b)
  return %0 : i1
}

// each OP: casts | castu
// each A, B: i1, i8 | i8, i128 | i128, i32
func.func @cast(%a: $A) -> (index, $B) {
  %0 = index.$OP %a : $A to index
  %1 = index.$OP %0 : index to $B
  return %0, %1 : index, $B
}

// each NUMBER, TRUTH: -9223372036854775808, true | 4294967297, false
func.func @constants() -> (index, i1, index) {
  %0 = index.constant $NUMBER
  %1 = index.bool.constant $TRUTH
  %2 = index.sizeof
  return %0, %1, %2 : index, i1, index
}
