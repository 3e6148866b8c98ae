// RUN: hec opt %s --canonicalize 2> %t.err | FileCheck %s --check-prefix=IR
// RUN: FileCheck %s -DKIND=warning < %t.err
// RUN: %exit 1 hec opt %s --canonicalize --hec-unknown=error 2> %t.err | count 0
// RUN: FileCheck %s -DKIND=error < %t.err
// RUN: hec opt %s --canonicalize --hec-unknown=ignore 2>&1 -o /dev/null | count 0

// A stray warning would fail a test that verifies diagnostics, so there it takes a flag.
// RUN: hec opt %s --canonicalize --verify-diagnostics 2>&1 -o /dev/null | count 0
// RUN: not hec opt %s --canonicalize --verify-diagnostics --hec-unknown=warn 2>&1 | FileCheck %s -DKIND='error: unexpected warning'

// The report folder has it all the same.
// RUN: rm -rf %t && hec opt %s --canonicalize --hec-unknown=ignore --hec-report-dir=%t
// RUN: cat %t/*.json | FileCheck %s --check-prefix=RECORD

// Its IR is saved, so that the check can be run again alone.
// RUN: %exit 3 hec check %t/*/before.mlir %t/*/after.mlir

// IR: return %arg0
// RECORD: "verdict": "unknown"
// CHECK: unknown.mlir:[[@LINE+1]]:1: [[KIND]]: 'shape.{{.*}}, so hec could not prove @twice equivalent after pass 'canonicalize'; it found no miscompile
func.func @twice(%x: !shape.size) -> !shape.size {
  %index = shape.size_to_index %x : !shape.size
  %size = shape.index_to_size %index
  return %size : !shape.size
}
