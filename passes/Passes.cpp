// The passes that the host has registered.

#include "Hec.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

// A pipeline on a module may stand inside `builtin.module(...)` or by itself.
// As on a command line, a pass on functions is nested without being told.
static LogicalResult parse(StringRef pipeline, OpPassManager &passes,
                           raw_ostream &complaints) {
  if (StringRef inner = pipeline.trim();
      inner.consume_front("builtin.module(") && inner.consume_back(")"))
    pipeline = inner;
  auto complain = [&](const Twine &text) {
    complaints << text;
    return failure();
  };
  while (!pipeline.empty()) {
    int depth = 0;
    StringRef part = pipeline.take_until([&](char c) {
      depth += (c == '{' || c == '(') - (c == '}' || c == ')');
      return c == ',' && depth == 0;
    });
    pipeline = pipeline.substr(part.size() + 1);
    auto [name, options] = part.trim().split('{');
    options.consume_back("}");
    const PassRegistryEntry *entry = PassPipelineInfo::lookup(name);
    entry = entry ? entry : PassInfo::lookup(name);
    if (failed(entry ? entry->addToPipeline(passes, options, complain)
                     : parsePassPipeline(part, passes, complaints)))
      return failure();
  }
  return success();
}

// Prints nothing if there is no such pass, or if it needs options.
extern "C" void hecPrintDefaultPass(MlirStringRef name,
                                    MlirStringCallback write, void *data) {
  const PassInfo *info = PassInfo::lookup(unwrap(name));
  OpPassManager passes;
  auto ignore = [](const Twine &) { return failure(); };
  if (!info || failed(info->addToPipeline(passes, "", ignore)))
    return;
  detail::CallbackOstream stream(write, data);
  passes.begin()->printAsTextualPipeline(stream);
}

std::string hec::loadDialectsOf(StringRef pipeline, MLIRContext &context) {
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  OpPassManager passes("builtin.module", OpPassManager::Nesting::Implicit);
  if (failed(parse(pipeline, passes, stream)))
    return complaint.empty() ? "it cannot be parsed" : complaint;
  DialectRegistry needed;
  passes.getDependentDialects(needed);
  context.appendDialectRegistry(needed);
  for (StringRef name : needed.getDialectNames())
    context.getOrLoadDialect(name);
  return {};
}

// Runs a pipeline on a module, and writes its first error. Its diagnostics
// reach no one else, while those of other threads get through.
extern "C" bool hecRunPipeline(MlirOperation module, MlirStringRef pipeline,
                               MlirStringCallback write, void *data) {
  Operation *op = unwrap(module);
  uint64_t thread = llvm::get_threadid();
  std::string error;
  ScopedDiagnosticHandler silence(op->getContext(), [&](Diagnostic &said) {
    if (llvm::get_threadid() != thread)
      return failure();
    if (said.getSeverity() == DiagnosticSeverity::Error && error.empty())
      error = said.str();
    return success();
  });
  PassManager passes(op->getName(), OpPassManager::Nesting::Implicit);
  bool ran = succeeded(parse(unwrap(pipeline), passes, llvm::nulls())) &&
             succeeded(passes.run(op));
  write(wrap(StringRef(error)), data);
  return ran;
}
