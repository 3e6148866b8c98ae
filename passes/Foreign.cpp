// Lets MLIR hold the IR of another compiler. src/mlir/foreign/ is the other
// half.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/SCF/IR/DeviceMappingInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

// From src/mlir/foreign/.
extern "C" bool hecIsNeutral(MlirStringRef name, MlirAttribute value);
extern "C" void hecExpandAliases(MlirStringRef text, MlirStringCallback write,
                                 void *data);

namespace {

// The text of an attribute or a type after the name of its dialect.
StringAttr bodyOf(DialectAsmParser &parser) {
  std::string body;
  auto assign = [](MlirStringRef text, void *body) {
    *static_cast<std::string *>(body) = unwrap(text);
  };
  hecExpandAliases(wrap(parser.getFullSymbolSpec()), assign, &body);
  return StringAttr::get(parser.getContext(), body);
}

struct BodyStorage : AttributeStorage {
  using KeyTy = StringAttr;
  BodyStorage(StringAttr body) : body(body) {}
  bool operator==(StringAttr other) const { return body == other; }
  static BodyStorage *construct(AttributeStorageAllocator &allocator,
                                StringAttr body) {
    return new (allocator.allocate<BodyStorage>()) BodyStorage(body);
  }
  StringAttr body;
};

// Like OpaqueAttr, but that is builtin, and so can be neither a memory space
// nor the mapping of an scf.forall. Each dialect has its own kind of this one.
struct ForeignAttr : Attribute::AttrBase<ForeignAttr, Attribute, BodyStorage,
                                         DeviceMappingAttrInterface::Trait> {
  using Base::Base;
  static constexpr StringLiteral suffix = ".<foreign>";
  static bool classof(Attribute attr) {
    return attr.getAbstractAttribute().getName().ends_with(suffix);
  }
  StringRef getBody() const { return getImpl()->body; }

  // Only passes ask these.
  int64_t getMappingId() const { return 0; }
  bool isLinearMapping() const { return false; }
  int64_t getRelativeIndex() const { return 0; }
};

// A context keeps each string once, so a name can stand for a class.
TypeID idOf(StringAttr name) {
  return TypeID::getFromOpaquePointer(name.getAsOpaquePointer());
}

struct ForeignDialect : Dialect {
  ForeignDialect(StringAttr name)
      : Dialect(name, name.getContext(), idOf(name)),
        kind(StringAttr::get(getContext(),
                             name.getValue() + ForeignAttr::suffix)) {
    allowUnknownOperations();
    addAttribute(
        idOf(kind),
        AbstractAttribute::get(
            *this, ForeignAttr::getInterfaceMap(), ForeignAttr::getHasTraitFn(),
            ForeignAttr::getWalkImmediateSubElementsFn(),
            ForeignAttr::getReplaceImmediateSubElementsFn(), idOf(kind), kind));
    detail::AttributeUniquer::registerAttribute<ForeignAttr>(getContext(),
                                                             idOf(kind));
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type type) const override {
    if (type)
      return OpaqueAttr::get(name(), bodyOf(parser), type);
    return detail::AttributeUniquer::getWithTypeID<ForeignAttr>(
        getContext(), idOf(kind), bodyOf(parser));
  }
  void printAttribute(Attribute attr, DialectAsmPrinter &out) const override {
    out << cast<ForeignAttr>(attr).getBody();
  }
  Type parseType(DialectAsmParser &parser) const override {
    return OpaqueType::get(name(), bodyOf(parser));
  }

  StringAttr name() const {
    return StringAttr::get(getContext(), getNamespace());
  }
  StringAttr kind;
};

template <typename Interface>
struct Allow : Interface::template ExternalModel<Allow<Interface>, OpaqueType> {
};

// Whether `op` took each of the properties. MLIR drops those that it does not
// know without a word, and one of them may be a flag.
bool takeProperties(Operation *op, Attribute given) {
  auto ignore = [&] {
    InFlightDiagnostic diagnostic = emitError(op->getLoc());
    diagnostic.abandon();
    return diagnostic;
  };
  if (failed(op->setPropertiesFromAttribute(given, ignore)))
    return false;
  auto all = dyn_cast<DictionaryAttr>(given);
  auto kept = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  return !all || llvm::all_of(all, [&](NamedAttribute property) {
    return (kept && kept.contains(property.getName())) ||
           hecIsNeutral(wrap(property.getName().getValue()),
                        wrap(property.getValue()));
  });
}

} // namespace

extern "C" {

void hecAllowForeignElements(MlirContext context) {
  OpaqueType::attachInterface<Allow<MemRefElementTypeInterface>,
                              Allow<VectorElementTypeInterface>>(
      *unwrap(context));
}

bool hecIsUpstreamDialect(MlirContext context, MlirStringRef name) {
  return bool(
      unwrap(context)->getDialectRegistry().getDialectAllocator(unwrap(name)));
}

void hecLoadDialect(MlirContext context, MlirStringRef name) {
  if (unwrap(context)->getOrLoadDialect(unwrap(name)))
    return;
  auto own = StringAttr::get(unwrap(context), unwrap(name));
  unwrap(context)->getOrLoadDialect(
      own, idOf(own), [=] { return std::make_unique<ForeignDialect>(own); });
}

// Replaces `op` with one of another name, and returns that. If the new one
// cannot have the same properties, nothing changes and the result is null.
MlirOperation hecRename(MlirOperation op, MlirStringRef name) {
  Operation *old = unwrap(op);
  OperationState state(old->getLoc(), unwrap(name), old->getOperands(),
                       old->getResultTypes(),
                       old->getRawDictionaryAttrs().getValue(),
                       BlockRange(old->getSuccessors()));
  for (unsigned i = 0; i < old->getNumRegions(); ++i)
    state.addRegion();
  Operation *now = OpBuilder(old).create(state);
  Attribute properties = old->getPropertiesAsAttribute();
  if (properties && !takeProperties(now, properties)) {
    now->erase();
    return {};
  }
  for (auto [to, from] : llvm::zip(now->getRegions(), old->getRegions()))
    to.takeBody(from);
  old->replaceAllUsesWith(now);
  old->erase();
  return wrap(now);
}

// Moves the locations in the file `name` down by some lines. Arguments lose
// theirs, since import would read the whole file to look up their names.
void hecShiftLines(MlirOperation root, MlirStringRef name, uint32_t lines) {
  auto inFile = [&](Location location) {
    auto place = dyn_cast<FileLineColLoc>(location);
    return place && place.getFilename() == unwrap(name) ? place : nullptr;
  };
  unwrap(root)->walk([&](Operation *op) {
    if (FileLineColLoc place = inFile(op->getLoc()))
      op->setLoc(FileLineColLoc::get(
          place.getFilename(), place.getLine() + lines, place.getColumn()));
    for (Region &region : op->getRegions())
      for (BlockArgument argument : region.getArguments())
        if (inFile(argument.getLoc()))
          argument.setLoc(UnknownLoc::get(op->getContext()));
  });
}
}
