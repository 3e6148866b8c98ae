// Questions about whole functions that the C API cannot ask.

#include "mlir/CAPI/IR.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/xxhash.h"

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

// A hash of everything in `root` but locations, by address. It tells whether
// one op was touched, at a fraction of the cost of mlir::OperationFingerPrint.
llvm::XXH128_hash_t hecFingerprint(MlirOperation root) {
  SmallVector<uint64_t, 1024> words;
  auto add = [&](auto... items) { (words.push_back((uint64_t)items), ...); };
  auto hash = [&] {
    return llvm::xxh3_128bits({(uint8_t *)words.data(), words.size_in_bytes()});
  };
  unwrap(root)->walk([&](Operation *op) {
    add(op, op->getBlock(), op->getName().getAsOpaquePointer(),
        op->getRawDictionaryAttrs().getAsOpaquePointer(), op->getNumOperands(),
        op->getNumResults(), op->getNumSuccessors(), op->getNumRegions());
    for (Value operand : op->getOperands())
      add(operand.getImpl());
    for (Value result : op->getResults())
      add(result.getType().getImpl());
    for (Block *successor : op->getSuccessors())
      add(successor);
    // The bytes of properties are exact, and their hash covers what they own.
    if (int size = op->getPropertiesStorageSize()) {
      auto *storage = op->getPropertiesStorage().as<uint64_t *>();
      words.append(storage, storage + size / sizeof *storage);
      add(op->hashProperties());
    }
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        add(&region, &block, block.getNumArguments());
        for (Value argument : block.getArguments())
          add(argument.getImpl(), argument.getType().getImpl());
      }
    if (words.size() > 900) {
      auto [low, high] = hash();
      words = {low, high};
    }
  });
  return hash();
}

// An inline hasTrait would be false: a trait's TypeID comes from how the
// compiler spells its name, and MLIR may have been built by another compiler.
bool hecIsSymbolTable(MlirOperation op) {
  return SymbolTable::getNearestSymbolTable(unwrap(op)) == unwrap(op);
}

// Whether a data layout on `op`, under any name, has an entry for `index`. The
// width is 0 if that entry is no number.
bool hecIndexWidth(MlirOperation op, uint32_t *width) {
  for (NamedAttribute attribute : unwrap(op)->getRawDictionaryAttrs())
    if (auto layout = dyn_cast<DataLayoutSpecInterface>(attribute.getValue()))
      for (DataLayoutEntryInterface entry : layout.getEntries())
        if (isa_and_present<IndexType>(dyn_cast<Type>(entry.getKey()))) {
          auto bits = dyn_cast<IntegerAttr>(entry.getValue());
          *width = bits ? bits.getValue().getLimitedValue(UINT32_MAX) : 0;
          return true;
        }
  return false;
}

// Whether each use of a memref only reads it, or makes a view that is only
// read.
bool hecIsOnlyRead(MlirValue root) {
  auto isMemRef = [](Value v) { return isa<BaseMemRefType>(v.getType()); };
  auto onlyReads = [&](Operation *user, Value buffer) {
    auto interface = dyn_cast<MemoryEffectOpInterface>(user);
    // Bufferization may write through a `to_tensor` that is `writable`.
    if (!interface || user->hasAttr("writable"))
      return false;
    if (interface.hasNoEffect())
      return user->getName().getStringRef() == "memref.dim" ||
             llvm::any_of(user->getResults(), isMemRef);
    SmallVector<MemoryEffects::EffectInstance> effects;
    interface.getEffects(effects);
    llvm::erase_if(effects, [&](auto &effect) {
      return effect.getValue() && effect.getValue() != buffer;
    });
    return !effects.empty() && llvm::all_of(effects, [](auto &effect) {
      return isa<MemoryEffects::Read>(effect.getEffect());
    });
  };
  llvm::SetVector<Value> views;
  views.insert(unwrap(root));
  for (size_t i = 0; i < views.size(); ++i)
    for (Operation *user : views[i].getUsers()) {
      if (!isMemRef(views[i]) || !onlyReads(user, views[i]))
        return false;
      views.insert_range(llvm::make_filter_range(user->getResults(), isMemRef));
    }
  return true;
}

// Visits the first name of each symbol reference in or under `root`.
void hecVisitReferences(MlirOperation root,
                        void (*visit)(MlirOperation, MlirAttribute, void *),
                        void *data) {
  // Reading properties is slow, and most ops have those of an earlier one.
  DenseSet<std::tuple<OperationName, Attribute, StringRef>> withoutReferences;
  unwrap(root)->walk([&](Operation *user) {
    std::tuple key(user->getName(), Attribute(user->getRawDictionaryAttrs()),
                   StringRef(user->getPropertiesStorage().as<char *>(),
                             user->getPropertiesStorageSize()));
    if (!withoutReferences.insert(key).second)
      return;
    auto report = [&](SymbolRefAttr reference) {
      withoutReferences.erase(key);
      visit(wrap(user), wrap(Attribute(reference.getRootReference())), data);
      return WalkResult::skip();
    };
    user->getRawDictionaryAttrs().walk<WalkOrder::PreOrder>(report);
    if (Attribute properties = user->getPropertiesAsAttribute())
      properties.walk<WalkOrder::PreOrder>(report);
  });
}
}
