// Questions about whole functions that the C API cannot ask.

#include "mlir/CAPI/IR.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

extern "C" {

// Whether two lists of ops differ in nothing but locations. The ops of a list
// may use each other's results.
bool hecIdentical(const MlirOperation *left, const MlirOperation *right,
                  size_t count) {
  DenseMap<Value, Value> partners;
  // In a graph region or a later block, a use may come before its definition.
  SmallVector<std::pair<Value, Value>> early;
  auto check = [&](Value a, Value b) {
    Value partner = partners.lookup(a);
    if (!partner)
      early.emplace_back(a, b);
    return success(!partner || partner == b);
  };
  auto mark = [&](Value a, Value b) { partners.try_emplace(a, b); };
  for (size_t i = 0; i < count; ++i)
    if (!OperationEquivalence::isEquivalentTo(
            unwrap(left[i]), unwrap(right[i]), check, mark,
            OperationEquivalence::IgnoreLocations))
      return false;
  return llvm::all_of(early, [&](auto use) {
    return partners.lookup(use.first) == use.second;
  });
}

bool hecIsSymbolTable(MlirOperation op) {
  return unwrap(op)->hasTrait<OpTrait::SymbolTable>();
}

// Visits the first name of each symbol reference in or under `root`.
void hecVisitReferences(MlirOperation root,
                        void (*visit)(MlirOperation, MlirAttribute, void *),
                        void *data) {
  unwrap(root)->walk([&](Operation *user) {
    auto report = [&](SymbolRefAttr reference) {
      visit(wrap(user), wrap(Attribute(reference.getRootReference())), data);
      return WalkResult::skip();
    };
    user->getRawDictionaryAttrs().walk<WalkOrder::PreOrder>(report);
    if (Attribute properties = user->getPropertiesAsAttribute())
      properties.walk<WalkOrder::PreOrder>(report);
  });
}
}
