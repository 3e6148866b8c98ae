// A driver that does what keeps hec from seeing a pass, or from failing it.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

struct Named : PassWrapper<Named, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Named)
  Named(StringRef name, void (*run)(Operation *)) : name(name), run(run) {}
  StringRef getArgument() const override { return name; }
  void runOnOperation() override { run(getOperation()); }

  StringRef name;
  void (*run)(Operation *);
};

void add(StringRef name, void (*run)(Operation *)) {
  registerPass([=] { return std::make_unique<Named>(name, run); });
}

void swapSubI(Operation *root) {
  root->walk(
      [](arith::SubIOp op) { op->setOperands({op.getRhs(), op.getLhs()}); });
}

void forEachBlob(Operation *root, void (*edit)(AsmResourceBlob &)) {
  root->walk([=](arith::ConstantOp op) {
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(op.getValue()))
      edit(*resource.getRawHandle().getBlob());
  });
}

int main(int argc, char **argv) {
  add("nothing", [](Operation *) {});
  add("swap-subi", swapSubI);
  add("edit-blob", [](Operation *root) {
    forEachBlob(root,
                [](AsmResourceBlob &blob) { ++blob.getMutableData()[0]; });
  });
  add("replace-blob", [](Operation *root) {
    forEachBlob(root, [](AsmResourceBlob &blob) {
      static const int32_t other[] = {7, 7};
      blob = UnmanagedAsmResourceBlob::allocateInferAlign(ArrayRef(other));
    });
  });
  add("swallow", [](Operation *root) {
    ScopedDiagnosticHandler silence(root->getContext(), [](Diagnostic &) {});
    PassManager passes(root->getContext());
    passes.addPass(std::make_unique<Named>("swap-subi", swapSubI));
    (void)passes.run(root);
  });

  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect>();
  auto input = registerAndParseCLIOptions(argc, argv, "driver", registry).first;
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (StringRef setup = getenv("SETUP"); !setup.empty())
    config.setPassPipelineSetupFn([=](PassManager &passes) {
      passes.addPass(std::make_unique<Named>("swap-subi", swapSubI));
      if (setup == "own")
        return success();
      auto result =
          MlirOptMainConfig::createFromCLOptions().setupPassPipeline(passes);
      if (setup == "handler")
        passes.getContext()->registerActionHandler(nullptr);
      return result;
    });
  return asMainReturnCode(
      MlirOptMain(llvm::outs(), openInputFile(input), registry, config));
}
