// Records the IR as it is before a pass: copies of ops, and digests of the
// resource blobs, which a copy shares with its original.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace {

uint64_t digest(const AsmResourceBlob *blob) {
  if (!blob)
    return 0;
  ArrayRef<char> data = blob->getData();
  // One that is not mutable can only be replaced, which moves it.
  if (!blob->isMutable())
    return llvm::hash_combine(data.data(), data.size());
  return llvm::xxh3_64bits(blob->getDataAs<uint8_t>());
}

} // namespace

extern "C" {

// A copy of `op` with only an empty block in it, inside such copies of its
// ancestors. Their attributes, such as a data layout, bear on what they hold.
MlirOperation hecCopyShell(MlirOperation op) {
  Operation *shell = unwrap(op)->clone(
      Operation::CloneOptions().cloneRegions(false).cloneOperands(false));
  shell->getRegion(0).emplaceBlock();
  if (Operation *parent = unwrap(op)->getParentOp())
    unwrap(hecCopyShell(wrap(parent)))->getRegion(0).front().push_back(shell);
  return wrap(shell);
}

// Appends a copy of `op` to the first block of `parent`, and returns it. It
// gets stand-ins for operands: a use of the real ones would change their use
// lists, which the threads of the op's siblings share.
MlirOperation hecAppendCopy(MlirOperation parent, MlirOperation op) {
  Operation *original = unwrap(op);
  auto builder = OpBuilder::atBlockEnd(&unwrap(parent)->getRegion(0).front());
  IRMapping standIns;
  if (original->getNumOperands()) {
    auto values = UnrealizedConversionCastOp::create(
        builder, original->getLoc(), original->getOperandTypes(), ValueRange());
    standIns.map(original->getOperands(), values.getResults());
  }
  return wrap(builder.clone(*original, standIns));
}

// Visits each resource blob in the context of `op`.
void hecVisitBlobs(MlirOperation op,
                   void (*visit)(const void *entry, MlirStringRef name,
                                 uint64_t digest, void *data),
                   void *data) {
  for (Dialect *dialect : unwrap(op)->getContext()->getLoadedDialects())
    if (auto *blobs = dyn_cast<ResourceBlobManagerDialectInterface>(dialect))
      blobs->getBlobManager().getBlobMap([&](const auto &entries) {
        for (const auto &entry : entries)
          visit(&entry, wrap(entry.getKey()),
                digest(entry.getValue().getBlob()), data);
      });
}
}
