//! Operations, regions, blocks and values.

use super::{Attribute, Location, Type, handle, nullable, string_ref, text};
use mlir_sys::*;
use std::{borrow::Cow, iter::successors};

handle!(Operation(MlirOperation), mlirOperationPrint);
handle!(Region(MlirRegion));
handle!(Block(MlirBlock));
handle!(Value(MlirValue));
handle!(
    /// A string that the context keeps once, such as the name of an op.
    Identifier(MlirIdentifier)
);

// From passes/Queries.cpp.
unsafe extern "C" {
    fn hecOperationIsPure(op: MlirOperation) -> bool;
    fn hecOperationMayFree(op: MlirOperation) -> bool;
    fn hecOperationMayTakeStack(op: MlirOperation) -> bool;
    fn hecOperationGetProperties(op: MlirOperation) -> MlirAttribute;
}

impl Operation {
    pub fn name(self) -> Identifier {
        Identifier(unsafe { mlirOperationGetName(self.0) })
    }

    pub fn is(self, name: &str) -> bool {
        self.name().text() == name
    }

    pub fn location(self) -> Location {
        Location(unsafe { mlirOperationGetLocation(self.0) })
    }

    pub fn parent(self) -> Option<Operation> {
        nullable!(Operation, mlirOperationGetParentOperation(self.0))
    }

    pub fn block(self) -> Option<Block> {
        nullable!(Block, mlirOperationGetBlock(self.0))
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value> + Clone {
        let count = unsafe { mlirOperationGetNumOperands(self.0) };
        (0..count).map(move |at| Value(unsafe { mlirOperationGetOperand(self.0, at) }))
    }

    pub fn results(self) -> impl ExactSizeIterator<Item = Value> + Clone {
        let count = unsafe { mlirOperationGetNumResults(self.0) };
        (0..count).map(move |at| Value(unsafe { mlirOperationGetResult(self.0, at) }))
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = Region> {
        let count = unsafe { mlirOperationGetNumRegions(self.0) };
        (0..count).map(move |at| Region(unsafe { mlirOperationGetRegion(self.0, at) }))
    }

    pub fn successors(self) -> impl ExactSizeIterator<Item = Block> {
        let count = unsafe { mlirOperationGetNumSuccessors(self.0) };
        (0..count).map(move |at| Block(unsafe { mlirOperationGetSuccessor(self.0, at) }))
    }

    pub fn operand(self, position: usize) -> Value {
        assert!(position < self.operands().len(), "a verified op has its operands");
        Value(unsafe { mlirOperationGetOperand(self.0, position as isize) })
    }

    pub fn result(self, position: usize) -> Value {
        self.results().nth(position).expect("a verified op has its results")
    }

    pub fn region(self, position: usize) -> Region {
        self.regions().nth(position).expect("a verified op has its regions")
    }

    /// The ops directly inside this one.
    pub fn children(self) -> impl Iterator<Item = Operation> {
        self.regions().flat_map(Region::blocks).flat_map(Block::operations)
    }

    /// An inherent or a discardable attribute.
    pub fn attribute(self, name: &str) -> Option<Attribute> {
        nullable!(Attribute, mlirOperationGetAttributeByName(self.0, string_ref(name)))
    }

    /// An attribute that is part of the op's definition.
    pub fn inherent(self, name: &str) -> Option<Attribute> {
        nullable!(Attribute, mlirOperationGetInherentAttributeByName(self.0, string_ref(name)))
    }

    /// The inherent attributes and the other properties, as one attribute.
    pub fn properties(self) -> Option<Attribute> {
        nullable!(Attribute, hecOperationGetProperties(self.0))
    }

    /// The attributes that are not properties, sorted by name.
    pub fn discardable_attributes(self) -> impl Iterator<Item = (Identifier, Attribute)> {
        let count = unsafe { mlirOperationGetNumDiscardableAttributes(self.0) };
        (0..count).map(move |at| {
            let named = unsafe { mlirOperationGetDiscardableAttribute(self.0, at) };
            (Identifier(named.name), Attribute(named.attribute))
        })
    }

    /// The name of the symbol that this op defines.
    pub fn symbol(self) -> Option<String> {
        self.attribute("sym_name")?.string()
    }

    /// Whether MLIR knows the op to be free of memory effects and speculatable.
    pub fn is_pure(self) -> bool {
        unsafe { hecOperationIsPure(self.0) }
    }

    /// Whether the op, or one inside it, is known to free memory or has unknown effects.
    pub fn may_free(self) -> bool {
        unsafe { hecOperationMayFree(self.0) }
    }

    /// Whether the op, or one inside it, is known to allocate on the stack.
    pub fn may_take_stack(self) -> bool {
        unsafe { hecOperationMayTakeStack(self.0) }
    }

    /// The indexing maps of a structured linalg op, also of a named one.
    pub fn indexing_maps(self) -> Option<Attribute> {
        nullable!(Attribute, mlirLinalgGetIndexingMapsAttribute(self.0))
    }
}

impl Region {
    pub fn entry(self) -> Option<Block> {
        nullable!(Block, mlirRegionGetFirstBlock(self.0))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        successors(self.entry(), |block| nullable!(Block, mlirBlockGetNextInRegion(block.0)))
    }
}

impl Block {
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value> + Clone {
        let count = unsafe { mlirBlockGetNumArguments(self.0) };
        (0..count).map(move |at| Value(unsafe { mlirBlockGetArgument(self.0, at) }))
    }

    pub fn operations(self) -> impl Iterator<Item = Operation> {
        let first = nullable!(Operation, mlirBlockGetFirstOperation(self.0));
        successors(first, |op| nullable!(Operation, mlirOperationGetNextInBlock(op.0)))
    }

    /// The last op, if MLIR knows it to be a terminator.
    pub fn terminator(self) -> Option<Operation> {
        nullable!(Operation, mlirBlockGetTerminator(self.0))
    }
}

impl Value {
    pub fn ty(self) -> Type {
        Type(unsafe { mlirValueGetType(self.0) })
    }

    pub fn location(self) -> Location {
        Location(unsafe { mlirValueGetLocation(self.0) })
    }

    /// The op of which this is a result.
    pub fn definition(self) -> Option<Operation> {
        unsafe { mlirValueIsAOpResult(self.0).then(|| Operation(mlirOpResultGetOwner(self.0))) }
    }

    /// The op of each use.
    pub fn users(self) -> impl Iterator<Item = Operation> {
        let present = |operand: MlirOpOperand| (!operand.ptr.is_null()).then_some(operand);
        let first = present(unsafe { mlirValueGetFirstUse(self.0) });
        successors(first, move |operand| present(unsafe { mlirOpOperandGetNextUse(*operand) }))
            .map(|operand| Operation(unsafe { mlirOpOperandGetOwner(operand) }))
    }
}

impl Identifier {
    pub fn text(&self) -> Cow<'_, str> {
        unsafe { text(mlirIdentifierStr(self.0)) }
    }
}
