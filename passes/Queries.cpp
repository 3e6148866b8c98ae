// Questions about the IR that MLIR's C API cannot ask.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

extern "C" bool hecOperationIsPure(MlirOperation op) {
  return isPure(unwrap(op));
}

extern "C" bool hecOperationMayFree(MlirOperation op) {
  auto visit = [](Operation *inner) {
    return hasEffect<MemoryEffects::Free>(inner) ? WalkResult::interrupt()
                                                 : WalkResult::advance();
  };
  return !getEffectsRecursively(unwrap(op)) ||
         unwrap(op)->walk(visit).wasInterrupted();
}

extern "C" bool hecOperationMayTakeStack(MlirOperation op) {
  auto visit = [](MemoryEffectOpInterface inner) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    inner.getEffectsOnResource(
        SideEffects::AutomaticAllocationScopeResource::get(), effects);
    return effects.empty() ? WalkResult::advance() : WalkResult::interrupt();
  };
  return unwrap(op)->walk(visit).wasInterrupted();
}

extern "C" MlirAttribute hecOperationGetProperties(MlirOperation op) {
  return wrap(unwrap(op)->getPropertiesAsAttribute());
}

// The C API cuts integers to 64 bits and passes floats through `double`, which
// changes the bits of a NaN.
extern "C" bool hecAttributeVisitBits(MlirAttribute attribute,
                                      void (*visit)(const uint64_t *, size_t,
                                                    void *),
                                      void *data) {
  auto visitBits = [&](const APInt &bits) {
    visit(bits.getRawData(), bits.getNumWords(), data);
  };
  if (auto integer = dyn_cast<IntegerAttr>(unwrap(attribute))) {
    visitBits(integer.getValue());
    return true;
  }
  if (auto real = dyn_cast<FloatAttr>(unwrap(attribute))) {
    visitBits(real.getValue().bitcastToAPInt());
    return true;
  }
  auto dense = dyn_cast<DenseElementsAttr>(unwrap(attribute));
  if (!dense || !dense.getElementType().isIntOrIndexOrFloat())
    return false;
  int64_t count = dense.isSplat() ? 1 : dense.getNumElements();
  for (int64_t i = 0; i < count; ++i)
    visitBits(isa<FloatType>(dense.getElementType())
                  ? dense.getValues<APFloat>()[i].bitcastToAPInt()
                  : dense.getValues<APInt>()[i]);
  return true;
}

// The storage of dense numbers or of a resource. Other attributes have none.
extern "C" MlirStringRef hecAttributeGetBytes(MlirAttribute attribute) {
  ArrayRef<char> bytes;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(unwrap(attribute)))
    bytes = dense.getRawData();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(unwrap(attribute)))
    bytes = resource.getData();
  return wrap(bytes.empty() ? "" : StringRef(bytes.data(), bytes.size()));
}

// Whether it is a resource whose blob was left out.
extern "C" bool hecAttributeLacksBytes(MlirAttribute attribute) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(unwrap(attribute));
  return resource && !resource.getRawHandle().getBlob();
}
