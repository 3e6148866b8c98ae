// What the files of the shim share.

#ifndef HEC_PASSES_HEC_H
#define HEC_PASSES_HEC_H

#include "mlir-c/Support.h"
#include "mlir/IR/Diagnostics.h"

namespace mlir {
class PassManager;
namespace tracing {
class Action;
}
} // namespace mlir

enum class HecOnUnknown : uint8_t { Warn, Error, Ignore };

struct HecSettings {
  MlirStringRef reportDir, knownFailures, lower;
  double timeout;
  HecOnUnknown unknown;
  bool validateAll, nonnegative, reassoc, distinct, blame, explain, stats;
};

namespace hec {

// Hook.cpp

struct HookOptions {
  HecSettings settings;
  // Whether the host verifies the IR before and after each of its passes.
  bool hostVerifies;
  // Whether the pass of this name may be validated.
  bool (*chooses)(llvm::StringRef pass);
};

// Wraps each pass that runs in the context of `passes`.
void hook(mlir::PassManager &passes, const HookOptions &options);
// Whether `hook` was ever called.
bool isHooked();
// Registers `hec-validate{pipeline=...}`.
void registerScopePass();
bool isScopePassUsed();

// Passes.cpp

// Loads what a pipeline on a module needs, which cannot be done once passes
// run. Returns what is wrong with the pipeline, if anything.
std::string loadDialectsOf(llvm::StringRef pipeline,
                           mlir::MLIRContext &context);

// Steps.cpp

// Calls `act` if the action is part of a rerun of a pass, and else `otherwise`.
void watchAction(llvm::function_ref<void()> act,
                 const mlir::tracing::Action &action,
                 llvm::function_ref<void()> otherwise);

// Diagnostics.cpp

// `text` without anything that a terminal would obey.
std::string printable(llvm::StringRef text);
// The file that a location names, if it can be read a second time.
const llvm::MemoryBuffer *findSource(llvm::StringRef name);

// Ledger.cpp
namespace ledger {

using Level = mlir::SourceMgrDiagnosticVerifierHandler::Level;

// Arranges for the ledger to be settled when the process exits.
void open();
// Notes which errors reach the host. `level` is its --verify-diagnostics.
void watch(mlir::MLIRContext &context, Level level);
// Enters an error of hec's. Outside a host it does nothing.
void addError(mlir::Location location, llvm::StringRef text);
// Says why passes go unvalidated. A null reason takes that back.
void setUnvalidated(const char *reason);

} // namespace ledger
} // namespace hec

#endif
