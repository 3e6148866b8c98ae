// Parsing, printing, diagnostics and threads, where the C API has less than
// MLIR.

#include "mlir-c/Diagnostics.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Threading.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

// Collects diagnostics as text, with the source lines that they point at.
struct HecTranscript : llvm::raw_ostream {
  HecTranscript(MLIRContext *context, bool color)
      : raw_ostream(/*unbuffered=*/true), handler(sources, context, *this) {
    enable_colors(color);
    context->printOpOnDiagnostic(false);
  }
  bool has_colors() const override { return colors_enabled(); }
  void write_impl(const char *data, size_t size) override {
    text.append(data, size);
  }
  uint64_t current_pos() const override { return text.size(); }

  std::string text;
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler;
};

struct HecNote {
  MlirLocation location;
  MlirStringRef text;
};

extern "C" {

HecTranscript *hecTranscriptCreate(MlirContext context, bool color) {
  return new HecTranscript(unwrap(context), color);
}

void hecTranscriptDestroy(HecTranscript *transcript) { delete transcript; }

void hecTranscriptAddFile(HecTranscript *transcript, MlirStringRef name,
                          MlirStringRef contents) {
  transcript->sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(unwrap(contents), unwrap(name)), {});
}

void hecTranscriptTake(HecTranscript *transcript, MlirStringCallback write,
                       void *data) {
  write(wrap(StringRef(std::exchange(transcript->text, {}))), data);
}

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
void hecPrintFile(MlirOperation op, MlirStringCallback write, void *data) {
  OpPrintingFlags flags;
  flags.enableDebugInfo(false).printGenericOpForm(false).skipRegions(false);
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

void hecEmit(MlirDiagnosticSeverity severity, HecNote head,
             const HecNote *notes, size_t count) {
  Location location = unwrap(head.location);
  InFlightDiagnostic diagnostic =
      severity == MlirDiagnosticError     ? emitError(location)
      : severity == MlirDiagnosticWarning ? emitWarning(location)
                                          : emitRemark(location);
  // A Twine is copied. A worker's diagnostics outlive this call.
  diagnostic << Twine(unwrap(head.text));
  for (const HecNote &note : ArrayRef(notes, count))
    diagnostic.attachNote(unwrap(note.location)) << Twine(unwrap(note.text));
}

// Uses the context's threads, so it obeys --mlir-disable-threading.
void hecParallelFor(MlirContext context, size_t count,
                    void (*job)(size_t, const void *), const void *data) {
  parallelFor(unwrap(context), 0, count, [=](size_t i) { job(i, data); });
}
}
