// Keeps a host from exiting with 0 when validation failed or never happened.
//
// Failing a pass is not enough: whoever ran it may swallow the failure or the
// diagnostic, as --verify-diagnostics does. So each error is also entered here.

#include "Hec.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <mutex>

using namespace mlir;
using hec::ledger::Level;

namespace {

struct Ledger {
  struct Error {
    std::string place, text;
  };

  std::mutex mutex;
  Level level = Level::None;
  std::vector<Error> errors;
  // The errors that the host printed, or held against a test's expectations.
  llvm::StringSet<> delivered;
  const char *unvalidated = nullptr;
};

// Never destroyed, because it is read while the process exits.
Ledger *theLedger;

// Whether the source has an `expected-error` for this. The host's verifier does
// not tell, so a second one is asked.
bool isExpected(FileLineColLoc place, StringRef text) {
  const llvm::MemoryBuffer *source = hec::findSource(place.getFilename());
  if (!source)
    return false;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(
                                 source->getBuffer(), place.getFilename()),
                             {});
  MLIRContext context(MLIRContext::Threading::DISABLED);
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  SourceMgrDiagnosticVerifierHandler verifier(sources, &context, stream);
  emitError(FileLineColLoc::get(&context, place.getFilename(), place.getLine(),
                                place.getColumn()),
            text);
  return complaints.empty();
}

void settle(int status, void *) {
  std::lock_guard lock(theLedger->mutex);
  int owed = 0;
  for (const auto &[place, text] : theLedger->errors) {
    bool delivered = theLedger->delivered.contains(text);
    if (!delivered)
      llvm::errs() << place << "error: " << text << "\n";
    if (!delivered || theLedger->level == Level::None)
      owed = 1;
  }
  if (status != 0)
    return;
  if (theLedger->unvalidated) {
    llvm::errs() << "error: hec: " << theLedger->unvalidated << "\n";
    owed = 2;
  }
  if (owed) {
    llvm::outs().flush();
    std::fflush(nullptr);
    std::_Exit(owed);
  }
}

} // namespace

void hec::ledger::open() {
  theLedger = new Ledger;
  // Streams that exist by now are destroyed after `settle` has used them.
  llvm::outs();
  llvm::errs();
  on_exit(settle, nullptr);
}

void hec::ledger::watch(MLIRContext &context, Level level) {
  theLedger->level = level;
  // At this level the host drops every error that the test does not expect.
  if (level == Level::OnlyExpected)
    return;
  context.getDiagEngine().registerHandler([](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error) {
      std::lock_guard lock(theLedger->mutex);
      theLedger->delivered.insert(diagnostic.str());
    }
    return failure();
  });
}

void hec::ledger::addError(Location location, StringRef text) {
  if (!theLedger)
    return;
  std::string prefix;
  if (auto place = location->findInstanceOf<FileLineColLoc>()) {
    if (theLedger->level == Level::OnlyExpected && isExpected(place, text))
      return;
    prefix = llvm::formatv("{0}:{1}:{2}: ", printable(place.getFilename()),
                           place.getLine(), place.getColumn());
  }
  std::lock_guard lock(theLedger->mutex);
  theLedger->errors.push_back({prefix, text.str()});
}

void hec::ledger::setUnvalidated(const char *reason) {
  std::lock_guard lock(theLedger->mutex);
  theLedger->unvalidated = reason;
}
