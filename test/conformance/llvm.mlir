// RUN: %conform %s %t

// each OP: add | sub | mul | and | or | xor
// each T: i8 | vector<2xi64>
func.func @binary(%a: $T, %b: $T) -> $T {
  %0 = llvm.$OP %a, %b : $T
  return %0 : $T
}

// each OP: add | sub | mul | shl
// each FLAGS: nsw | nuw
// with %a, %b: -128 | -1 | 1 | 2 | 127
// skips: 97 poison
func.func @flagged(%a: i8, %b: i8) -> i8 {
  %0 = llvm.$OP %a, %b overflow<$FLAGS> : i8
  return %0 : i8
}

// each OP: sdiv | udiv | srem | urem | shl | ashr | lshr | sdiv exact | lshr exact
// with %a, %b: -128 | -1 | 0 | 2 | 7
// skips: 54 poison | 28 undefined
func.func @partial(%a: i8, %b: i8) -> i8 {
  %0 = llvm.$OP %a, %b : i8
  return %0 : i8
}

// each OP: smin | umin | smax | umax
func.func @extremum(%a: i16, %b: i16) -> i16 {
  %0 = llvm.intr.$OP(%a, %b) : (i16, i16) -> i16
  return %0 : i16
}

func.func @bits(%a: i16) -> (i16, i16, i16, i16) {
  %0 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i16) -> i16
  %1 = "llvm.intr.ctlz"(%a) <{is_zero_poison = false}> : (i16) -> i16
  %2 = "llvm.intr.cttz"(%a) <{is_zero_poison = false}> : (i16) -> i16
  %3 = llvm.intr.ctpop(%a) : (i16) -> i16
  return %0, %1, %2, %3 : i16, i16, i16, i16
}

// each P: eq | ne | slt | sle | sgt | sge | ult | ule | ugt | uge
// with %a, %b: -1 | 0 | 1
func.func @icmp(%a: i32, %b: i32) -> i32 {
  %0 = llvm.icmp "$P" %a, %b : i32
  %1 = llvm.select %0, %a, %b : i1, i32
  %2 = llvm.zext %0 : i1 to i32
  %3 = llvm.add %1, %2 : i32
  return %3 : i32
}

// each P: _false | oeq | ogt | oge | olt | ole | one | ord | ueq | ugt | uge | ult | ule | une |
//   uno | _true
// with %a, %b: nan | 0 | 1
func.func @fcmp(%a: f32, %b: f32) -> i1 {
  %0 = llvm.fcmp "$P" %a, %b : f32
  return %0 : i1
}

// each OP: fadd | fsub | fmul | fdiv | frem
func.func @floats(%a: f32, %b: f32) -> f32 {
  %0 = llvm.$OP %a, %b : f32
  return %0 : f32
}

// each OP: minimum | maximum | minnum | maxnum
// with %a, %b: nan | -1 | 2
func.func @float_extremum(%a: f32, %b: f32) -> f32 {
  %0 = llvm.intr.$OP(%a, %b) : (f32, f32) -> f32
  return %0 : f32
}

// each OP: fabs | sqrt | ceil | floor | round | roundeven | trunc | exp | log | sin | tanh
// with %a: -2.5 | 0.5 | 1.5
func.func @unary(%a: f64) -> f64 {
  %0 = llvm.intr.$OP(%a) : (f64) -> f64
  return %0 : f64
}

// each OP, FROM, TO: sext, i8, i32 | zext, i8, i32 | trunc, i32, i8 | bitcast, i32, f32 |
//   fpext, f32, f64 | fptrunc, f64, f32 | sitofp, i32, f32 | uitofp, i32, f32 |
//   fptosi, f32, i8 | fptoui, f32, i8
// skips: 9 poison
func.func @cast(%a: $FROM) -> $TO {
  %0 = llvm.$OP %a : $FROM to $TO
  return %0 : $TO
}

// with %at: -1 | 0 | 3 | 4
// skips: 8 poison
func.func @lanes(%v: vector<4xi32>, %at: i32) -> vector<6xi32> {
  %0 = llvm.extractelement %v[%at : i32] : vector<4xi32>
  %one = llvm.mlir.constant(1 : i64) : i64
  %1 = llvm.insertelement %0, %v[%one : i64] : vector<4xi32>
  %2 = llvm.shufflevector %v, %1 [7, 5, 3, 2, 1, 4] : vector<4xi32>
  return %2 : vector<6xi32>
}

// each OP: add | mul | and | or | xor | smin | umin | smax | umax
func.func @reduce(%v: vector<4xi8>) -> i8 {
  %0 = "llvm.intr.vector.reduce.$OP"(%v) : (vector<4xi8>) -> i8
  return %0 : i8
}

// each OP: fadd | fmul
// with %start: -0.0 | 3
func.func @ordered_reduce(%start: f32, %v: vector<4xf32>) -> f32 {
  %0 = "llvm.intr.vector.reduce.$OP"(%start, %v) : (f32, vector<4xf32>) -> f32
  return %0 : f32
}

// with %at: -1 | 0 | 2 | 4 | 5
// skips: 5 undefined
func.func @memory(%v: vector<4xi32>, %mask: vector<4xi1>, %at: i64) -> (vector<4xi32>, i32) {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %bytes = llvm.mlir.constant(16 : i64) : i64
  %a = llvm.alloca %eight x i32 : (i64) -> !llvm.ptr
  %half = llvm.getelementptr %a[4] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %v, %a {alignment = 4 : i64} : vector<4xi32>, !llvm.ptr
  "llvm.intr.memcpy"(%half, %a, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %p = llvm.getelementptr %a[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.intr.masked.store %v, %p, %mask {alignment = 4 : i32}
      : vector<4xi32>, vector<4xi1> into !llvm.ptr
  %0 = llvm.intr.masked.load %half, %mask, %v {alignment = 4 : i32}
      : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  return %0, %x : vector<4xi32>, i32
}

// with %a, %b: 1 | 2
func.func @members(%a: i32, %b: i32) -> (i32, i32) {
  %0 = llvm.mlir.zero : !llvm.struct<(i32, array<2 x i32>)>
  %1 = llvm.insertvalue %a, %0[1, 0] : !llvm.struct<(i32, array<2 x i32>)>
  %2 = llvm.insertvalue %b, %1[0] : !llvm.struct<(i32, array<2 x i32>)>
  %3 = llvm.extractvalue %2[1, 0] : !llvm.struct<(i32, array<2 x i32>)>
  %4 = llvm.extractvalue %2[1, 1] : !llvm.struct<(i32, array<2 x i32>)>
  return %3, %4 : i32, i32
}
