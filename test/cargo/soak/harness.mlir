// What the drivers of native.rs share.

llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64

llvm.func internal @take(%bytes: !llvm.ptr, %count: i64) {
  %input = llvm.mlir.constant(0 : i32) : i32
  llvm.call @read(%input, %bytes, %count) : (i32, !llvm.ptr, i64) -> i64
  llvm.return
}

llvm.func internal @give(%bytes: !llvm.ptr, %count: i64) {
  %output = llvm.mlir.constant(1 : i32) : i32
  llvm.call @write(%output, %bytes, %count) : (i32, !llvm.ptr, i64) -> i64
  llvm.return
}

// Has a driver call a function on so many frames. Both give the next frame.
// It first writes one byte, so that a crash shows how far the program got.
llvm.func internal @runs(%driver: !llvm.ptr, %f: !llvm.ptr, %first: !llvm.ptr, %count: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.call @give(%first, %one) : (!llvm.ptr, i64) -> ()
  llvm.br ^run(%first, %count : !llvm.ptr, i64)
^run(%frame: !llvm.ptr, %left: i64):
  %next = llvm.call %driver(%f, %frame) : !llvm.ptr, (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %fewer = llvm.sub %left, %one : i64
  %is_last = llvm.icmp "eq" %left, %one : i64
  llvm.cond_br %is_last, ^done, ^run(%next, %fewer : !llvm.ptr, i64)
^done:
  llvm.return %next : !llvm.ptr
}
