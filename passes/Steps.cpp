// Runs a pass once more, and tells of each moment between its steps.
// src/plugin/blame/ is the other half.

#include "Hec.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/FoldUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

// From TransformInterpreterUtils.h, which is slow to compile.
namespace mlir::transform::detail {
ModuleOp getPreloadedTransformModule(MLIRContext *context);
}

enum class HecStep : uint8_t {
  Other,
  Pattern,
  Fold,
  Transform,
  Conversion,
  Greedy
};

// The step that begins now. It lasts until a moment that is no deeper.
struct HecMoment {
  uint32_t depth;
  HecStep step;
  MlirStringRef name;
  MlirOperation op;
};

struct HecListener {
  void (*tell)(const HecMoment *moment, void *data);
  void *data;
};

namespace {

// Tells of the first moment of a run, of the last, and of those between.
struct Watcher {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Watcher)

  Watcher(Operation *root, HecListener listener)
      : root(root), listener(listener), outer(current, this),
        silence(root->getContext(), [this](Diagnostic &diagnostic) {
          if (current == this)
            hear(diagnostic.getLocation());
          return success(current == this);
        }) {
    tell(0);
  }
  ~Watcher() { tell(0); }

  void tell(uint32_t depth, HecStep step = HecStep::Other,
            Operation *op = nullptr, StringRef name = {}) {
    HecMoment moment{depth, step, wrap(name), wrap(op)};
    if (!muted)
      listener.tell(&moment, listener.data);
  }

  // A marker in a script has run. The actions of its op lie one level deeper.
  void hear(Location location) {
    auto marker = dyn_cast<OpaqueLoc>(location);
    if (!marker || marker.getUnderlyingTypeID() != TypeID::get<Watcher>())
      return;
    auto *op = reinterpret_cast<Operation *>(marker.getUnderlyingLocation());
    tell(depth - 1, op->getNextNode() ? HecStep::Transform : HecStep::Other,
         op);
  }

  void take(HecStep step, Operation *op, StringRef name,
            function_ref<void()> run) {
    tell(depth, step, op, name);
    {
      // Only between the steps of the greedy driver is the IR complete.
      llvm::SaveAndRestore mute(muted, muted || step != HecStep::Greedy);
      llvm::SaveAndRestore deeper(depth, depth + 2);
      run();
    }
    tell(depth);
  }

  static inline thread_local Watcher *current = nullptr;
  Operation *root;
  HecListener listener;
  uint32_t depth = 2;
  bool muted = false;
  llvm::SaveAndRestore<Watcher *> outer;
  ScopedDiagnosticHandler silence;
};

// A transform op is no action. So each gets a marker in front of it, which
// emits a remark whose location points at the op. Returns the new ops.
SmallVector<Operation *> markScripts(Operation *root) {
  SmallVector<Operation *> steps, added;
  root->walk([&](Operation *op) {
    StringRef parent =
        op == root ? "" : op->getParentOp()->getName().getStringRef();
    if (parent == "transform.named_sequence" ||
        parent == "transform.sequence" || parent == "transform.foreach")
      steps.push_back(op);
  });
  MLIRContext *context = root->getContext();
  if (!RegisteredOperationName::lookup("transform.debug.emit_param_as_remark",
                                       context))
    return added;
  for (Operation *step : steps) {
    Block marker;
    if (failed(parseSourceString(
            "%0 = transform.param.constant 0 -> !transform.any_param "
            "transform.debug.emit_param_as_remark %0 : !transform.any_param",
            &marker, ParserConfig(context, /*verifyAfterParse=*/false))))
      break;
    marker.back().setLoc(OpaqueLoc::get(reinterpret_cast<uintptr_t>(step),
                                        TypeID::get<Watcher>(),
                                        step->getLoc()));
    llvm::append_range(added, llvm::make_pointer_range(marker));
    step->getBlock()->getOperations().splice(step->getIterator(),
                                             marker.getOperations());
  }
  return added;
}

// The same in two copies of named IR, unless the op was changed between them.
size_t identity(Operation *op) {
  auto locations = llvm::map_to_vector(
      op->getOperands(), [](Value operand) { return operand.getLoc(); });
  return llvm::hash_combine(op->getLoc(), op->getName(),
                            op->getAttrDictionary(), ArrayRef(locations));
}

struct PassAccess : Pass {
  static auto copy(const Pass &pass) { return (pass.*&PassAccess::clone)(); }
};

} // namespace

void hec::watchAction(function_ref<void()> act, const tracing::Action &action,
                      function_ref<void()> otherwise) {
  Watcher *watcher = Watcher::current;
  if (!watcher)
    return otherwise();
  if (auto *execution = dyn_cast<PassExecutionAction>(&action)) {
    Operation *op = execution->getOp(), *root = watcher->root;
    // A worker that waits for others takes on their tasks, or any other.
    if (!root->isAncestor(op)) {
      llvm::SaveAndRestore<Watcher *> away(Watcher::current, nullptr);
      return otherwise();
    }
    bool mayRace = op != root && root->getParentOp() &&
                   root->getContext()->isMultithreadingEnabled();
    llvm::SaveAndRestore mute(watcher->muted, watcher->muted || mayRace);
    return act();
  }
  if (action.getTag() == "apply-conversion")
    return watcher->take(HecStep::Conversion, nullptr, {}, act);
  if (action.getTag() == "GreedyPatternRewriteIteration")
    return watcher->take(HecStep::Greedy, nullptr, {}, act);
  if (action.getTag() != "apply-pattern")
    return act();
  std::string text;
  llvm::raw_string_ostream stream(text);
  action.print(stream);
  watcher->take(HecStep::Pattern,
                cast<Operation *>(action.getContextIRUnits().front()),
                StringRef(text).split("pattern: ").second, act);
}

extern "C" {

// Runs a copy of `pass` on `root`, which nothing else reads.
void hecRerunPass(const Pass *pass, MlirOperation root, HecListener listener) {
  Operation *op = unwrap(root);
  MLIRContext *context = op->getContext();
  SmallVector<Operation *> inLibrary;
  markScripts(op);
  // Beside a pass on the outermost op, none runs that could read the library.
  if (!op->getParentOp() && context->getLoadedDialect("transform"))
    if (auto library = transform::detail::getPreloadedTransformModule(context))
      inLibrary = markScripts(library);
  PassManager passes(op->getName());
  passes.enableVerifier(false);
  passes.addPass(PassAccess::copy(*pass));
  Watcher watcher(op, listener);
  (void)passes.run(op);
  for (Operation *marker : llvm::reverse(inLibrary))
    marker->erase();
}

// A fold is no action either. This folds, one by one, the ops in `root` that
// `later` no longer has as they are.
void hecRefold(MlirOperation later, MlirOperation root, HecListener listener) {
  DenseSet<size_t> kept;
  unwrap(later)->walk([&](Operation *op) { kept.insert(identity(op)); });
  SmallVector<Operation *> changed;
  unwrap(root)->walk([&](Operation *op) {
    if (op != unwrap(root) && !kept.contains(identity(op)))
      changed.push_back(op);
  });
  Watcher watcher(unwrap(root), listener);
  OperationFolder folder(unwrap(root)->getContext());
  for (Operation *op : changed)
    watcher.take(HecStep::Fold, op, {}, [&] { (void)folder.tryToFold(op); });
}

// Puts the name of each value into its location, so that it keeps that name
// when others come and go.
void hecNameValues(MlirOperation root) {
  AsmState state(unwrap(root), OpPrintingFlags().useLocalScope());
  auto named = [&](Value value) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    value.printAsOperand(stream, state);
    StringRef name = StringRef(text).drop_front().split('#').first;
    StringRef prefix = llvm::isDigit(name.front()) ? "v" : "";
    return NameLoc::get(StringAttr::get(value.getContext(), prefix + name),
                        value.getLoc());
  };
  unwrap(root)->walk([&](Operation *op) {
    if (op != unwrap(root) && op->getNumResults())
      op->setLoc(named(op->getResult(0)));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(named(argument));
  });
}

void hecPrintNamed(MlirOperation op, MlirStringCallback write, void *data) {
  OpPrintingFlags flags;
  flags.enableDebugInfo(false).useLocalScope().printNameLocAsPrefix();
  mlir::detail::CallbackOstream stream(write, data);
  unwrap(op)->print(stream, flags.elideLargeElementsAttrs(16));
}
}
