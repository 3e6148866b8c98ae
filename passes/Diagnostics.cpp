// Emits and collects diagnostics. No escape code of the input gets through.

#include "mlir-c/Diagnostics.h"
#include "Hec.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

#include <mutex>

using namespace mlir;

// Collects diagnostics as text, with the source lines that they point at.
struct HecTranscript : llvm::raw_ostream {
  HecTranscript(MLIRContext *context, bool color)
      : raw_ostream(/*unbuffered=*/true), handler(sources, context, *this) {
    enable_colors(color);
    context->printOpOnDiagnostic(false);
    context->getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() == DiagnosticSeverity::Error && !firstError)
        firstError.emplace(diagnostic.getLocation(), diagnostic.str());
      return failure();
    });
  }
  bool has_colors() const override { return colors_enabled(); }
  raw_ostream &changeColor(Colors color, bool bold, bool behind) override {
    llvm::SaveAndRestore restore(coloring, true);
    return raw_ostream::changeColor(color, bold, behind);
  }
  raw_ostream &resetColor() override {
    llvm::SaveAndRestore restore(coloring, true);
    return raw_ostream::resetColor();
  }
  void write_impl(const char *data, size_t size) override {
    StringRef piece(data, size);
    text += coloring ? piece.str() : hec::printable(piece);
  }
  uint64_t current_pos() const override { return text.size(); }

  std::string text;
  std::optional<std::pair<Location, std::string>> firstError;
  bool coloring = false;
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler;
};

struct HecNote {
  MlirLocation location;
  MlirStringRef text;
};

// From src/mlir/diagnostic.rs.
extern "C" void hecPrintable(MlirStringRef text, MlirStringCallback write,
                             void *data);

std::string hec::printable(StringRef text) {
  std::string result;
  auto assign = [](MlirStringRef text, void *result) {
    *static_cast<std::string *>(result) = unwrap(text);
  };
  hecPrintable(wrap(text), assign, &result);
  return result;
}

const llvm::MemoryBuffer *hec::findSource(StringRef name) {
  static std::mutex mutex;
  static llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> sources;
  std::lock_guard lock(mutex);
  auto [source, isNew] = sources.try_emplace(name);
  StringRef path = name == "<stdin>" ? "/dev/stdin" : name;
  if (isNew && llvm::sys::fs::is_regular_file(path))
    if (auto contents = llvm::MemoryBuffer::getFile(path))
      source->second = std::move(*contents);
  return source->second.get();
}

namespace {

bool hasEscapes(StringRef text) { return hec::printable(text) != text; }

// The line that a host would quote.
StringRef lineAt(FileLineColRange place) {
  const llvm::MemoryBuffer *source = hec::findSource(place.getFilename());
  StringRef rest = source ? source->getBuffer() : "";
  for (unsigned line = 1; line < place.getStartLine() && !rest.empty(); ++line)
    rest = rest.split('\n').second;
  return rest.take_until([](char c) { return c == '\n' || c == '\r'; });
}

// A host prints a location's file name and line as they are. If either holds an
// escape code, the location becomes a mere name, which is escaped.
Location harmless(Location location) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](FileLineColRange place) -> Attribute {
    if (!hasEscapes(place.getFilename()) && !hasEscapes(lineAt(place)))
      return place;
    std::string name =
        llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(),
                      place.getStartLine(), place.getStartColumn());
    return NameLoc::get(
        StringAttr::get(place.getContext(), hec::printable(name)));
  });
  return cast<LocationAttr>(replacer.replace(LocationAttr(location)));
}

} // namespace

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
  transcript->firstError.reset();
}

// Writes the first error in what has not been taken yet, and returns its place.
MlirLocation hecTranscriptFirstError(HecTranscript *transcript,
                                     MlirStringCallback write, void *data) {
  if (!transcript->firstError)
    return {};
  write(wrap(StringRef(transcript->firstError->second)), data);
  return wrap(transcript->firstError->first);
}

void hecEmit(MlirDiagnosticSeverity severity, HecNote head,
             const HecNote *notes, size_t count) {
  // A transcript escapes for itself.
  auto place = [](const HecNote &note) {
    return hec::isHooked() ? harmless(unwrap(note.location))
                           : unwrap(note.location);
  };
  Location location = place(head);
  std::string text = hec::printable(unwrap(head.text));
  if (severity == MlirDiagnosticError)
    hec::ledger::addError(location, text);
  InFlightDiagnostic diagnostic =
      severity == MlirDiagnosticError     ? emitError(location)
      : severity == MlirDiagnosticWarning ? emitWarning(location)
                                          : emitRemark(location);
  // A Twine is copied. A worker's diagnostics outlive this call.
  diagnostic << Twine(text);
  for (const HecNote &note : ArrayRef(notes, count))
    diagnostic.attachNote(place(note))
        << Twine(hec::printable(unwrap(note.text)));
}
}
