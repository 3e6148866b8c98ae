// MLIR compares resources and distinct attributes by address, so those of two
// files never match. This gives one address to those that mean the same.

#include "mlir/CAPI/IR.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using Handle = DenseResourceElementsHandle;

namespace {

// Unlike AttrTypeReplacer's own walk, this reaches the properties of an
// unregistered op.
void replaceIn(Operation *op, AttrTypeReplacer &replacer) {
  DictionaryAttr attributes = op->getRawDictionaryAttrs();
  if (Attribute now = replacer.replace(attributes); now != attributes)
    op->setDiscardableAttrs(cast<DictionaryAttr>(now));
  if (Attribute properties = op->getPropertiesAsAttribute())
    if (Attribute now = replacer.replace(properties); now != properties)
      (void)op->setPropertiesFromAttribute(now,
                                           [&] { return op->emitError(); });
  replacer.replaceElementsIn(op, /*replaceAttrs=*/false, /*replaceLocs=*/false,
                             /*replaceTypes=*/true);
}

// The printer gives this one name to every constant that it leaves out.
constexpr StringLiteral elidedName = "__elided__";

bool isElided(Handle handle) {
  return !handle.getBlob() && handle.getKey() == elidedName;
}

std::string digestOf(Operation *op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, OpPrintingFlags().printGenericOpForm().useLocalScope());
  auto [low, high] = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return llvm::utohexstr(high) + "." + llvm::utohexstr(low);
}

} // namespace

struct HecConstants {
  // Resources are equal if their bytes are. Without bytes, the name decides.
  Handle share(Handle own) {
    const AsmResourceBlob *blob = own.getBlob();
    if (!blob)
      return withoutBytes(own, own.getKey().str());
    StringRef bytes(blob->getData().data(), blob->getData().size());
    auto *&entry = byBytes[bytes];
    // The parser gives an empty blob the alignment 0, which no allocation has.
    size_t alignment = std::max<size_t>(blob->getDataAlignment(), 1);
    if (!entry)
      entry = &shared.insert(own.getKey(),
                             HeapAsmResourceBlob::allocateAndCopyWithAlign(
                                 blob->getData(), alignment));
    return {entry, own.getDialect()};
  }

  Handle withoutBytes(Handle own, const std::string &identity) {
    auto *&entry = byIdentity[identity];
    if (!entry)
      entry = &shared.insert(own.getKey());
    return {entry, own.getDialect()};
  }

  // Only its place says what an elided constant is. So it equals just the one
  // at the same place in a symbol that is otherwise the same.
  void tellElidedApart(Operation *symbol) {
    if (auto module = dyn_cast<ModuleOp>(symbol)) {
      for (Operation &op : *module.getBody())
        tellElidedApart(&op);
      return;
    }
    std::string digest = digestOf(symbol);
    size_t place = 0;
    symbol->walk([&](Operation *op) {
      AttrTypeReplacer replacer;
      replacer.addReplacement([](Type type) {
        return std::make_optional(std::pair(type, WalkResult::skip()));
      });
      replacer.addReplacement([&](DenseResourceElementsAttr attr) -> Attribute {
        if (!elided.contains(attr))
          return attr;
        std::string identity = digest + " " + std::to_string(place++);
        return DenseResourceElementsAttr::get(
            attr.getType(), withoutBytes(attr.getRawHandle(), identity));
      });
      replaceIn(op, replacer);
    });
  }

  void share(Operation *module) {
    AttrTypeReplacer replacer;
    elided.clear();
    replacer.addReplacement([&](DenseResourceElementsAttr own) -> Attribute {
      auto attr = DenseResourceElementsAttr::get(own.getType(),
                                                 share(own.getRawHandle()));
      if (isElided(own.getRawHandle()))
        elided.insert(attr);
      return attr;
    });
    // Any renaming that keeps a file's distinct attributes apart is sound.
    DenseMap<Attribute, unsigned> seen;
    replacer.addReplacement([&](DistinctAttr own) {
      Attribute inner = replacer.replace(own.getReferencedAttr());
      Attribute &attr = distinct[{inner, seen[inner]++}];
      if (!attr)
        attr = DistinctAttr::create(inner);
      return std::make_optional(std::pair(attr, WalkResult::skip()));
    });
    module->walk([&](Operation *op) { replaceIn(op, replacer); });
    if (!elided.empty())
      tellElidedApart(module);
  }

  // Locations and the keys of `byBytes` still point into these.
  SmallVector<std::shared_ptr<DialectResourceBlobManager>> files;
  DialectResourceBlobManager shared;
  DenseMap<StringRef, DialectResourceBlobManager::BlobEntry *> byBytes;
  llvm::StringMap<DialectResourceBlobManager::BlobEntry *> byIdentity;
  DenseMap<std::pair<Attribute, unsigned>, Attribute> distinct;
  // Those of the file at hand.
  DenseSet<Attribute> elided;
};

extern "C" {

HecConstants *hecConstantsCreate() { return new HecConstants; }

void hecConstantsDestroy(HecConstants *constants) { delete constants; }

// The parser renames a resource whose name is taken, so each file gets a table
// of its own.
void hecConstantsBeginFile(HecConstants *constants, MlirContext context) {
  Handle::getManagerInterface(unwrap(context))
      .setBlobManager(constants->files.emplace_back(
          std::make_shared<DialectResourceBlobManager>()));
}

void hecConstantsShare(HecConstants *constants, MlirOperation module) {
  constants->share(unwrap(module));
}

// Whether one elided constant stands in two ops. A driver's IR is not hec's to
// change, so there they are not told apart.
bool hecRepeatsElided(const MlirOperation *roots, size_t count) {
  DenseSet<Attribute> seen;
  bool repeats = false;
  auto visit = [&](DenseResourceElementsAttr attr) {
    repeats |= isElided(attr.getRawHandle()) && !seen.insert(attr).second;
  };
  for (MlirOperation root : ArrayRef(roots, count)) {
    auto &resources = Handle::getManagerInterface(unwrap(root)->getContext());
    if (!resources.getBlobManager().lookup(elidedName))
      return false;
    unwrap(root)->walk([&](Operation *op) {
      op->getRawDictionaryAttrs().walk(visit);
      if (Attribute properties = op->getPropertiesAsAttribute())
        properties.walk(visit);
    });
  }
  return repeats;
}
}
