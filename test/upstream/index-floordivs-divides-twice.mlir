// floordivs and ceildivs compute two quotients and select one. The other may be the minimum by -1,
// which traps.

// RUN: %refute --convert-index-to-llvm %s
// RUN: mlir-opt --convert-index-to-llvm %s | %exit 136 %execute

func.func @floor(%a: index, %b: index) -> index {
  %quotient = index.floordivs %a, %b
  return %quotient : index
}

func.func @main() {
  %a = index.constant -9223372036854775807
  %b = index.constant -1
  %quotient = call @floor(%a, %b) : (index, index) -> index
  return
}
