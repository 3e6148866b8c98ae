// Joins a host built on MlirOptMain: flags, the `hec-validate` pass, and a hook
// round every pass. The other half is src/mlir/plugin/.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
namespace cl = llvm::cl;

enum class HecOnUnknown : uint8_t { Warn, Error, Ignore };
enum class HecPassKind : uint8_t { Ordinary, Adaptor, Scope };

struct HecSettings {
  MlirStringRef reportDir, knownFailures;
  double timeout;
  HecOnUnknown unknown;
  bool validateAll, nonnegative, reassoc, distinct, explain, stats, hostVerifies;
};

struct HecPassRun {
  MlirOperation op;
  MlirStringRef name;
  HecPassKind kind;
  bool chosen;
  // Rust does not see these.
  Pass &pass;
  function_ref<void()> run;
};

extern "C" {
void *hecSessionCreate(const HecSettings *settings);
void hecSessionDestroy(void *session);
bool hecSessionAroundPass(const void *session, const HecPassRun *run);
}

namespace {

[[noreturn]] void refuse(const Twine &message) {
  llvm::errs() << "error: hec: " << message << "\n";
  std::exit(2);
}

struct Flags {
  cl::OptionCategory category{"Translation validation (hec)"};
  cl::cat cat{category};
  cl::opt<bool> validate{"hec-validate", cat, cl::desc("Validate each pass")};
  cl::list<std::string> passes{"hec-passes", cat, cl::CommaSeparated,
                               cl::value_desc("a,b"),
                               cl::desc("Validate only these passes")};
  cl::list<std::string> skip{"hec-skip", cat, cl::CommaSeparated,
                             cl::value_desc("a,b"),
                             cl::desc("Do not validate these passes")};
  cl::opt<HecOnUnknown> unknown{
      "hec-unknown", cat, cl::desc("What to do without a verdict"),
      cl::values(clEnumValN(HecOnUnknown::Warn, "warn", "Warn (the default)"),
                 clEnumValN(HecOnUnknown::Error, "error", "Fail the pass"),
                 clEnumValN(HecOnUnknown::Ignore, "ignore",
                            "Nothing (default with --verify-diagnostics)"))};
  cl::opt<bool> nonnegative{
      "hec-assume-nonnegative", cat,
      cl::desc("Assume that integer arguments wider than i1 are >= 0")};
  cl::opt<bool> reassoc{
      "hec-assume-reassoc", cat,
      cl::desc("Treat float add and mul as if they carried reassoc")};
  cl::opt<bool> distinct{
      "hec-assume-distinct", cat,
      cl::desc("Assume that no two buffer arguments or globals overlap")};
  cl::opt<double> timeout{"hec-timeout", cat, cl::init(10),
                          cl::value_desc("seconds"),
                          cl::desc("The limit for one function and one pass")};
  cl::opt<std::string> reportDir{
      "hec-report-dir", cat, cl::value_desc("dir"),
      cl::desc("Record each check, and the files that replay a failure")};
  cl::opt<std::string> knownFailures{
      "hec-known-failures", cat, cl::value_desc("file"),
      cl::desc("Do not fail on the passes and functions in this file")};
  cl::opt<bool> explain{"hec-explain", cat,
                        cl::desc("Remark on how each proof went")};
  cl::opt<bool> stats{"hec-stats", cat,
                      cl::desc("Remark on the time and size of each check")};

  // LLVM takes an unknown `--hec-x` for `-h`, prints help and exits with 0. It
  // prefers the longest prefix, so this option gets such a flag first.
  cl::opt<std::string> mistyped{"hec", cl::AlwaysPrefix, cl::ValueOptional,
                                cl::ReallyHidden,
                                cl::callback([](const std::string &rest) {
                                  refuse("unknown flag '--hec" + rest + "'");
                                })};

  bool chooses(StringRef pass) const {
    return (passes.empty() || llvm::is_contained(passes, pass)) &&
           !llvm::is_contained(skip, pass);
  }
};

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
    if (!getContext().hasActionHandler()) {
      op->emitError("hec-validate must be part of the driver's own pipeline");
      return signalPassFailure();
    }
    OpPassManager passes(op->getName(), OpPassManager::Nesting::Implicit);
    if (failed(parsePassPipeline(pipeline, passes)) ||
        failed(runPipeline(passes, op)))
      signalPassFailure();
  }

  Option<std::string> pipeline{*this, "pipeline",
                               cl::desc("The passes to validate")};
  static inline std::atomic<bool> used = false;
};

// Reaches the protected state of a running pass.
struct PassState : Pass {
  static auto &of(Pass &pass) { return (pass.*&PassState::getPassState)(); }
  static void fail(Pass &pass) {
    of(pass).irAndPassFailed.setInt(true);
    // The host then runs its verifier, and reports IR that is invalid.
    of(pass).preservedAnalyses = {};
  }
};

// The host keeps its settings in a private global, which it copies once the
// command line is parsed. --verify-each stores into a field of that global.
struct HostConfig : MlirOptMainConfig {
  static MlirOptMainConfig *find() {
    auto &options = cl::getRegisteredOptions();
    if (!options.count("load-pass-plugin") || !options.count("verify-each"))
      return nullptr;
    bool &field =
        static_cast<cl::opt<bool, true> *>(options["verify-each"])->getValue();
    // Trust the address only if the global follows the field both ways.
    for (int flips = 0; flips < 2; ++flips) {
      field = !field;
      if (createFromCLOptions().shouldVerifyPasses() != field)
        return nullptr;
    }
    HostConfig layout;
    auto address = [](auto &object) {
      return reinterpret_cast<char *>(&object);
    };
    return reinterpret_cast<MlirOptMainConfig *>(
        address(field) - (address(layout.verifyPassesFlag) - address(layout)));
  }
};

HecSettings settingsOf(const Flags &flags, const MlirOptMainConfig &host) {
  HecOnUnknown unknown = flags.unknown.getNumOccurrences()
                             ? flags.unknown.getValue()
                         : host.shouldVerifyDiagnostics() ? HecOnUnknown::Ignore
                                                          : HecOnUnknown::Warn;
  return {wrap(StringRef(flags.reportDir)),
          wrap(StringRef(flags.knownFailures)),
          flags.timeout,
          unknown,
          flags.validate,
          flags.nonnegative,
          flags.reassoc,
          flags.distinct,
          flags.explain,
          flags.stats,
          host.shouldVerifyPasses() && host.shouldVerifyOnParsing()};
}

void expectPasses(const cl::list<std::string> &names) {
  for (StringRef name : names)
    if (!PassInfo::lookup(name))
      refuse("--" + names.ArgStr + ": '" + name + "' is not a pass");
}

HecPassKind kindOf(const Pass &pass) {
  if (pass.getTypeID() == TypeID::get<ScopePass>())
    return HecPassKind::Scope;
  return pass.getName() == "mlir::detail::OpToOpPassAdaptor"
             ? HecPassKind::Adaptor
             : HecPassKind::Ordinary;
}

struct Instrumentation : PassInstrumentation {};

// An action handler wraps a pass on the pass's own thread. A
// PassInstrumentation would run under a mutex, one function at a time.
void hook(PassManager &passes, const Flags &flags, HecSettings settings) {
  MLIRContext &context = *passes.getContext();
  if (context.hasActionHandler()) {
    StringRef problem = "could not prove any pass, because a flag that logs, "
                        "counts or debugs actions holds MLIR's only hook";
    if (settings.unknown == HecOnUnknown::Error)
      refuse(problem);
    if (settings.unknown == HecOnUnknown::Warn)
      llvm::errs() << "warning: hec: " << problem << "\n";
    return;
  }
  // MLIR looks for a failure after the handler only if there is
  // instrumentation.
  passes.addInstrumentation(std::make_unique<Instrumentation>());
  std::shared_ptr<void> session(hecSessionCreate(&settings), hecSessionDestroy);
  context.registerActionHandler(
      [session, &flags](function_ref<void()> run,
                        const tracing::Action &action) {
        auto *execution = dyn_cast<PassExecutionAction>(&action);
        if (!execution)
          return run();
        auto &pass = const_cast<Pass &>(execution->getPass());
        StringRef name =
            pass.getArgument().empty() ? pass.getName() : pass.getArgument();
        HecPassRun passRun{wrap(execution->getOp()), wrap(name), kindOf(pass),
                           flags.chooses(name),      pass,       run};
        if (!hecSessionAroundPass(session.get(), &passRun))
          PassState::fail(pass);
      });
}

} // namespace

extern "C" void hecRegister() {
  if (cl::getRegisteredOptions().count("hec-validate"))
    return; // The plugin was named twice.
  MlirOptMainConfig *host = HostConfig::find();
  if (!host)
    refuse("the driver must call MlirOptMain of LLVM " LLVM_VERSION_STRING);
  static Flags *flags = new Flags;
  PassRegistration<ScopePass>();
  host->setPassPipelineSetupFn([host, original = *host](PassManager &passes) {
    expectPasses(flags->passes);
    expectPasses(flags->skip);
    if (failed(original.setupPassPipeline(passes)))
      return failure();
    if (flags->validate || ScopePass::used)
      hook(passes, *flags, settingsOf(*flags, *host));
    return success();
  });
}

extern "C" bool hecPassRun(const HecPassRun *run) {
  run->run();
  return !PassState::of(run->pass).irAndPassFailed.getInt();
}

extern "C" void hecPassPrint(const HecPassRun *run, MlirStringCallback write,
                             void *data) {
  detail::CallbackOstream stream(write, data);
  run->pass.printAsTextualPipeline(stream);
}
