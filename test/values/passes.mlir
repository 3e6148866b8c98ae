// Upstream's datapath passes are proved on straight-line code and in loops.

// RUN: hec opt --hec-unknown=error --hec-timeout=300 %s -o /dev/null --canonicalize --cse --sccp
// RUN: hec opt --hec-unknown=error --hec-timeout=300 %s --arith-expand=include-bf16 | not grep 'ceildiv\|maxnumf\|truncf'
// RUN: hec opt --hec-unknown=error --hec-timeout=300 %s --arith-unsigned-when-equivalent | grep remui
// RUN: hec opt --hec-unknown=error --hec-timeout=300 %s --int-range-optimizations | not grep cmpi
// RUN: hec opt --hec-unknown=error --hec-timeout=300 %s --math-uplift-to-fma | grep math.fma
// RUN: hec opt --hec-unknown=error --hec-timeout=300 %s --arith-int-range-narrowing=int-bitwidths-supported=32 | grep 'muli.*i32'

func.func @round_up(%x: i64, %y: i64) -> (i64, i64, i64) {
  %0 = arith.ceildivsi %x, %y : i64
  %1 = arith.ceildivui %x, %y : i64
  %2 = arith.floordivsi %x, %y : i64
  return %0, %1, %2 : i64, i64, i64
}

func.func @blend(%a: memref<64xi8>, %b: memref<64xi8>, %out: memref<64xi64>) {
  %c0 = arith.constant 0 : i64
  %c7 = arith.constant 7 : i64
  %c255 = arith.constant 255 : i64
  affine.for %i = 0 to 64 {
    %p = affine.load %a[%i] : memref<64xi8>
    %q = affine.load %b[%i] : memref<64xi8>
    %x = arith.extui %p : i8 to i64
    %y = arith.extui %q : i8 to i64
    %n = arith.index_cast %i : index to i64
    %phase = arith.remsi %n, %c7 : i64
    %product = arith.muli %x, %y : i64
    %scaled = arith.divsi %product, %c255 : i64
    %negative = arith.cmpi slt, %scaled, %c0 : i64
    %clamped = arith.select %negative, %c0, %scaled : i64
    %same = arith.addi %clamped, %c0 : i64
    %r = arith.xori %same, %phase : i64
    affine.store %r, %out[%i] : memref<64xi64>
  }
  return
}

func.func @activate(%x: f32, %w: f32, %bias: f32) -> bf16 {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %minus_x = arith.negf %x : f32
  %minus_w = arith.negf %w : f32
  %product = arith.mulf %minus_x, %minus_w fastmath<contract> : f32
  %sum = arith.addf %bias, %product fastmath<contract> : f32
  %same = arith.mulf %sum, %one : f32
  %relu = arith.maxnumf %same, %zero : f32
  %r = arith.truncf %relu : f32 to bf16
  return %r : bf16
}
