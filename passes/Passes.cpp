// The passes that the host has registered.

#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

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
