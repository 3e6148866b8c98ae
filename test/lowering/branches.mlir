// Loops become branches, and those become loops again.

// RUN: mlir-opt --load-pass-plugin=%plugin --hec-validate --hec-unknown=error %s \
// RUN:   --convert-scf-to-cf --canonicalize --lift-cf-to-scf --canonicalize | FileCheck %s

// CHECK-COUNT-2: scf.while
func.func @count_above(%a: memref<?x?xi32>, %rows: index, %columns: index, %limit: i32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %c0) -> index {
    %row = scf.for %j = %c0 to %columns step %c1 iter_args(%count = %outer) -> index {
      %cell = memref.load %a[%i, %j] : memref<?x?xi32>
      %above = arith.cmpi sgt, %cell, %limit : i32
      %next = scf.if %above -> index {
        memref.store %limit, %a[%i, %j] : memref<?x?xi32>
        %more = arith.addi %count, %c1 : index
        scf.yield %more : index
      } else {
        scf.yield %count : index
      }
      scf.yield %next : index
    }
    scf.yield %row : index
  }
  return %total : index
}
