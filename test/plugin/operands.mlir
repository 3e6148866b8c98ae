// Passes on isolated ops that share an operand run at once. A copy that used the operand would
// change its list of uses from several threads, so each copy gets a stand-in.

// DEFINE: %{opt} = hec opt %s --allow-unregistered-dialect --hec-unknown=error --hec-report-dir=%t
// RUN: rm -rf %t && %{opt} -p 'builtin.module(func.func(test.isolated_region(sccp,sccp)))' -o /dev/null 2>&1 | count 0

// RUN: %exit 1 %{opt} -p 'builtin.module(func.func(test.isolated_region(cse)))'
// RUN: cat %t/cse.*/before.mlir | FileCheck %s
// CHECK-COUNT-2: test.isolated_region %0

func.func @f(%x: index) {
  test.isolated_region %x {
    %unused = arith.addi %x, %x : index
    "other.use"(%x) : (index) -> ()
  }
  test.isolated_region %x {
    %unused = arith.muli %x, %x : index
    "other.use"(%x) : (index) -> ()
  }
  return
}
