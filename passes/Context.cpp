// Parsing, printing and threads, where the C API has less than MLIR.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Threading.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

extern "C" {

// Reads text or bytecode, and does not verify it.
MlirOperation hecParse(MlirContext context, MlirStringRef name,
                       MlirStringRef contents) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(unwrap(contents), unwrap(name)), {});
  ParserConfig config(unwrap(context), /*verifyAfterParse=*/false);
  return wrap(
      parseSourceFile<ModuleOp>(sources, config).release().getOperation());
}

// The C API cannot undo the printing flags of the host's command line.
void hecPrintFile(MlirOperation op, bool portable, MlirStringCallback write,
                  void *data) {
  OpPrintingFlags flags;
  flags.enableDebugInfo(portable).printGenericOpForm(portable).skipRegions(
      false);
  flags.elideLargeElementsAttrs(INT64_MAX).elideLargeResourceString(INT64_MAX);
  detail::CallbackOstream stream(write, data);
  unwrap(op)->print(stream, flags);
}

bool hecVerifyQuietly(MlirOperation op) {
  // Other threads may be running passes, whose diagnostics must get through.
  // The verifier's own workers hand theirs back to this thread.
  uint64_t thread = llvm::get_threadid();
  ScopedDiagnosticHandler silence(unwrap(op)->getContext(), [=](Diagnostic &) {
    return success(llvm::get_threadid() == thread);
  });
  return succeeded(verify(unwrap(op)));
}

// Uses the context's threads, so it obeys --mlir-disable-threading.
void hecParallelFor(MlirContext context, size_t count,
                    void (*job)(size_t, const void *), const void *data) {
  parallelFor(unwrap(context), 0, count, [=](size_t i) { job(i, data); });
}
}
