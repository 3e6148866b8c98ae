# Lowers the program on standard input and runs its @main, for a bug that the replay cannot show.
. "${0%/*}/environment.sh"
mlir-opt --one-shot-bufferize=bufferize-function-boundaries --test-lower-to-llvm |
  mlir-runner -entry-point-result=void -shared-libs="$(llvm-config --libdir)/libmlir_c_runner_utils.so"
