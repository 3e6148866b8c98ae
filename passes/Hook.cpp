// The hook round every pass, and the `hec-validate` pass that marks where it
// validates. The other half is src/plugin/.

#include "Hec.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

enum class HecPassKind : uint8_t { Ordinary, Adaptor, Scope };

struct HecPassRun {
  MlirOperation op;
  MlirStringRef name;
  HecPassKind kind;
  bool chosen, verified;
  Pass &pass;
  // Rust does not see this.
  function_ref<void()> run;
};

extern "C" {
void *hecSessionCreate(const HecSettings *settings);
void hecSessionDestroy(void *session);
bool hecSessionAroundPass(const void *session, const HecPassRun *run);
}

namespace {

std::atomic<bool> hooked = false;

// Only runs its pipeline. The hook validates whatever runs inside it.
struct ScopePass : PassWrapper<ScopePass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScopePass)
  ScopePass() = default;
  ScopePass(const ScopePass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "hec-validate"; }
  StringRef getName() const override { return "HecValidate"; }
  StringRef getDescription() const override {
    return "Run a pipeline and validate each of its passes";
  }

  LogicalResult
  initializeOptions(StringRef options,
                    function_ref<LogicalResult(const Twine &)> fail) override {
    used = true;
    if (failed(Pass::initializeOptions(options, fail)))
      return failure();
    if (pipeline.empty())
      return fail("hec-validate needs pipeline=\"...\"");
    std::string message;
    llvm::raw_string_ostream stream(message);
    OpPassManager passes(OpPassManager::Nesting::Implicit);
    if (failed(parsePassPipeline(pipeline, passes, stream)))
      return fail(message);
    return success();
  }

  // No dialect can be loaded once passes run.
  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager passes(OpPassManager::Nesting::Implicit);
    if (succeeded(parsePassPipeline(pipeline, passes)))
      passes.getDependentDialects(registry);
  }

  void runOnOperation() override {
    Operation *op = getOperation();
    if (!hooked) {
      StringRef problem =
          "hec-validate must be part of the driver's own pipeline";
      hec::ledger::addError(op->getLoc(), problem);
      op->emitError(problem);
      return signalPassFailure();
    }
    OpPassManager passes(op->getName(), OpPassManager::Nesting::Implicit);
    if (failed(parsePassPipeline(pipeline, passes)) ||
        failed(runPipeline(passes, op)))
      signalPassFailure();
  }

  Option<std::string> pipeline{*this, "pipeline",
                               llvm::cl::desc("The passes to validate")};
  static inline std::atomic<bool> used = false;
};

// Reaches the protected state of a running pass.
struct PassState : Pass {
  static auto &of(Pass &pass) { return (pass.*&PassState::getPassState)(); }
};

// MLIR looks whether a pass failed at the end of `act`, which runs it. Only
// then does it tell --mlir-print-ir-after-failure and the local reproducer. So
// `act` is called once more, while the pass has the virtual methods of an idle
// one.
void reportFailure(Pass &pass, function_ref<void()> act) {
  struct Idle : PassWrapper<Idle, OperationPass<>> {
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Idle)
    void runOnOperation() override {}
  } idle;
  auto swapMethods = [&] {
    std::swap_ranges(reinterpret_cast<char *>(&pass),
                     reinterpret_cast<char *>(&pass) + sizeof(void *),
                     reinterpret_cast<char *>(&idle));
  };
  swapMethods();
  act();
  swapMethods();
}

HecPassKind kindOf(const Pass &pass) {
  if (pass.getTypeID() == TypeID::get<ScopePass>())
    return HecPassKind::Scope;
  return pass.getName() == "mlir::detail::OpToOpPassAdaptor"
             ? HecPassKind::Adaptor
             : HecPassKind::Ordinary;
}

// Tells the passes of the host's pass manager from those of any other, and
// notices one that goes round the hook. Without some instrumentation, MLIR
// would not even look for a failure after the hook.
struct Announcer : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *) override { next = pass; }
  void runAfterPass(Pass *pass, Operation *) override {
    if (claim(*pass))
      hec::ledger::setUnvalidated(
          "passes ran unvalidated, because the driver or a pass replaced the "
          "context's action handler");
  }
  // Whether `pass` was announced, and not claimed before.
  static bool claim(Pass &pass) { return std::exchange(next, {}) == &pass; }

  static inline thread_local Pass *next = nullptr;
};

// A context has room for one action handler, which --log-actions-to and its
// kin use too, and no way to read it. So a probe finds where a context keeps
// it: a std::function holds so small a callable at its own address.
MLIRContext::HandlerTy takeActionHandler(MLIRContext &context) {
#ifndef __GLIBCXX__
#error "the probe relies on the std::function of libstdc++"
#endif
  if (!context.hasActionHandler())
    return [](function_ref<void()> run, const tracing::Action &) { run(); };
  struct Probe {
    void operator()(function_ref<void()>, const tracing::Action &) {
      *address = reinterpret_cast<char *>(this);
    }
    char **address;
  };
  auto start = [](MLIRContext &context) {
    return reinterpret_cast<char *>(&context.getImpl());
  };
  MLIRContext scratch(MLIRContext::Threading::DISABLED);
  char *address = nullptr;
  scratch.registerActionHandler(Probe{&address});
  scratch.executeAction([] {}, PassExecutionAction({}, ScopePass()));
  auto *handler = reinterpret_cast<MLIRContext::HandlerTy *>(
      start(context) + (address - start(scratch)));
  return std::exchange(*handler, nullptr);
}

} // namespace

// An action handler wraps a pass on the pass's own thread. A
// PassInstrumentation would run under a mutex, one function at a time.
void hec::hook(PassManager &passes, const HookOptions &options) {
  hooked = true;
  passes.addInstrumentation(std::make_unique<Announcer>());
  MLIRContext &context = *passes.getContext();
  std::shared_ptr<void> session(hecSessionCreate(&options.settings),
                                hecSessionDestroy);
  auto validate = [session, options, inner = takeActionHandler(context)](
                      function_ref<void()> act, const tracing::Action &action) {
    auto run = [&] { inner(act, action); };
    auto *execution = dyn_cast<PassExecutionAction>(&action);
    if (!execution)
      return run();
    auto &pass = const_cast<Pass &>(execution->getPass());
    StringRef name =
        pass.getArgument().empty() ? pass.getName() : pass.getArgument();
    bool verified = Announcer::claim(pass) && options.hostVerifies;
    HecPassRun passRun{wrap(execution->getOp()),
                       wrap(name),
                       kindOf(pass),
                       options.chooses(name),
                       verified,
                       pass,
                       run};
    if (hecSessionAroundPass(session.get(), &passRun))
      return;
    PassState::of(pass).irAndPassFailed.setInt(true);
    // MLIR runs an adaptor by another method, and reports nothing of it.
    if (passRun.kind != HecPassKind::Adaptor)
      reportFailure(pass, act);
  };
  context.registerActionHandler(
      [validate](function_ref<void()> act, const tracing::Action &action) {
        watchAction(act, action, [&] { validate(act, action); });
      });
}

bool hec::isHooked() { return hooked; }

void hec::registerScopePass() { PassRegistration<ScopePass>(); }

bool hec::isScopePassUsed() { return ScopePass::used; }

extern "C" bool hecPassRun(const HecPassRun *run) {
  run->run();
  return !PassState::of(run->pass).irAndPassFailed.getInt();
}

// Makes the host run its verifier, whatever the pass claimed to preserve.
extern "C" void hecPassDistrust(const HecPassRun *run) {
  PassState::of(run->pass).preservedAnalyses = {};
}

extern "C" void hecPassPrint(const HecPassRun *run, MlirStringCallback write,
                             void *data) {
  detail::CallbackOstream stream(write, data);
  run->pass.printAsTextualPipeline(stream);
}
