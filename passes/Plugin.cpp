// Joins a host built on MlirOptMain: adds the flags, and sets the hook once the
// host has its pipeline.

#include "Hec.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

#include <dlfcn.h>

using namespace mlir;
namespace cl = llvm::cl;

namespace {

[[noreturn]] void refuse(const Twine &message) {
  llvm::errs() << "error: hec: " << hec::printable(message.str()) << "\n";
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
  cl::opt<std::string> lower{
      "hec-lower", cat, cl::value_desc("pipeline"),
      cl::desc(
          "Give ops the meaning that this trusted pipeline lowers them to")};
  cl::opt<double> timeout{
      "hec-timeout", cat, cl::init(10), cl::value_desc("seconds"),
      cl::desc("The CPU time for one function and one pass")};
  cl::opt<std::string> reportDir{
      "hec-report-dir", cat, cl::value_desc("dir"),
      cl::desc("Record each check, and the files that replay a failure")};
  cl::opt<std::string> knownFailures{
      "hec-known-failures", cat, cl::value_desc("file"),
      cl::desc("Do not fail on the passes and functions in this file")};
  cl::opt<bool> blame{
      "hec-blame", cat, cl::init(true),
      cl::desc("Run a refuted pass again to find its wrong step (default)")};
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
          wrap(StringRef(flags.lower)),
          flags.timeout,
          unknown,
          flags.validate,
          flags.nonnegative,
          flags.reassoc,
          flags.distinct,
          flags.blame,
          flags.explain,
          flags.stats};
}

void expectPasses(const cl::list<std::string> &names) {
  for (StringRef name : names)
    if (!PassInfo::lookup(name))
      refuse("--" + names.ArgStr + ": '" + name + "' is not a pass");
}

// Both are set when the plugin is loaded.
Flags *flags;
MlirOptMainConfig *host;

void attach(PassManager &passes) {
  if (!hec::isHooked())
    hec::ledger::setUnvalidated(nullptr);
  if (!flags->lower.empty()) {
    std::string complaint =
        hec::loadDialectsOf(flags->lower, *passes.getContext());
    if (!complaint.empty())
      refuse("--hec-lower: " + StringRef(complaint).trim());
  }
  hec::ledger::watch(*passes.getContext(), host->verifyDiagnosticsLevel());
  hec::hook(passes,
            {settingsOf(*flags, *host),
             host->shouldVerifyPasses() && host->shouldVerifyOnParsing(),
             [](StringRef pass) { return flags->chooses(pass); }});
}

// A driver may replace the callback that calls `attach`. This extension runs in
// each context that the driver makes, and puts it in debt until that call.
struct ExpectAttach : DialectExtensionBase {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpectAttach)
  ExpectAttach() : DialectExtensionBase({"builtin"}) {}

  void apply(MLIRContext *context, MutableArrayRef<Dialect *>) const override {
    if (!flags || !flags->validate)
      return;
    if (!host->shouldVerifyDiagnostics())
      return owe();
    // A test of the parser's errors succeeds without ever getting a pipeline.
    if (!context->hasActionHandler())
      context->registerActionHandler(
          [](function_ref<void()> run, const tracing::Action &) {
            owe();
            run();
          });
  }

  std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<ExpectAttach>();
  }

  static void owe() {
    if (!hec::isHooked())
      hec::ledger::setUnvalidated(
          "nothing was validated, because the driver sets up its own pipeline. "
          "Its setPassPipelineSetupFn must also call setupPassPipeline on "
          "MlirOptMainConfig::createFromCLOptions()");
  }
};

// Only a dialect plugin is given the driver's registry.
void loadAsDialectPlugin() {
  Dl_info library;
  cl::Option *load = cl::getRegisteredOptions().lookup("load-dialect-plugin");
  if (!load || !dladdr(&flags, &library) ||
      load->addOccurrence(0, load->ArgStr, library.dli_fname))
    refuse("cannot reach the driver's dialect registry");
}

} // namespace

extern "C" void hecRegister() {
  if (cl::getRegisteredOptions().count("hec-validate"))
    return; // The plugin was named twice.
  host = HostConfig::find();
  if (!host)
    refuse("the driver must call MlirOptMain of LLVM " LLVM_VERSION_STRING);
  flags = new Flags;
  hec::registerScopePass();
  hec::ledger::open();
  loadAsDialectPlugin();
  host->setPassPipelineSetupFn([original = *host](PassManager &passes) {
    expectPasses(flags->passes);
    expectPasses(flags->skip);
    if (failed(original.setupPassPipeline(passes)))
      return failure();
    if (flags->validate || hec::isScopePassUsed())
      attach(passes);
    return success();
  });
}

extern "C" void hecExtendRegistry(DialectRegistry *registry) {
  registry->addExtensions<ExpectAttach>();
}
