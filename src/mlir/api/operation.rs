//! Operations, regions, blocks and values.
//!
//! Each is melior's reference, made hashable, with iterators that borrow the IR and not the handle.

use super::{Address, Attribute, Location, Type, bytes, prelude::*, spelled, string_ref};
use melior::ir::{
    self, BlockLike, BlockRef, OperationRef, RegionLike, RegionRef, ValueLike,
    operation::OperationLike,
};
use mlir_sys::*;
use std::{
    borrow::Cow,
    hash::{Hash, Hasher},
    iter::{from_fn, successors},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Operation<'a>(pub(in crate::mlir) OperationRef<'a, 'a>);

#[derive(Clone, Copy)]
pub struct Region<'a>(RegionRef<'a, 'a>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block<'a>(pub(in crate::mlir) BlockRef<'a, 'a>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value<'a>(pub(in crate::mlir) ir::Value<'a, 'a>);

// Checks only read the IR, and no pass changes an op while it is checked.
unsafe impl Send for Operation<'_> {}
unsafe impl Sync for Operation<'_> {}

// From passes/Queries.cpp.
unsafe extern "C" {
    fn hecOperationIsPure(op: MlirOperation) -> bool;
    fn hecOperationMayFree(op: MlirOperation) -> bool;
    fn hecOperationMayTakeStack(op: MlirOperation) -> bool;
    fn hecOperationGetProperties(op: MlirOperation) -> MlirAttribute;
}

impl<'a> Operation<'a> {
    /// # Safety
    /// `raw` must be valid for `'a`.
    pub unsafe fn from_raw(raw: MlirOperation) -> Self {
        Operation(unsafe { OperationRef::from_raw(raw) })
    }

    pub fn raw(self) -> MlirOperation {
        self.0.to_raw()
    }

    pub fn address(self) -> Address {
        Address(self.raw().ptr.addr())
    }

    pub fn name(self) -> Cow<'a, str> {
        spelled(self.0.name())
    }

    /// The same for all ops of one name.
    pub fn kind(self) -> Address {
        Address(self.0.name().to_raw().ptr.addr())
    }

    pub fn is(self, name: &str) -> bool {
        unsafe { bytes(mlirIdentifierStr(mlirOperationGetName(self.raw()))) == name.as_bytes() }
    }

    pub fn location(self) -> Location<'a> {
        self.0.location()
    }

    pub fn parent(self) -> Option<Self> {
        self.0.parent_operation().map(Operation)
    }

    /// The op itself comes first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |op| op.parent())
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.0.block().map(Block)
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        (0..self.0.operand_count()).map(move |at| self.operand(at))
    }

    pub fn results(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        (0..self.0.result_count()).map(move |at| self.result(at))
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'a>> {
        (0..self.0.region_count()).map(move |at| self.region(at))
    }

    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'a>> {
        let successor = move |at| Block(self.0.successor(at).expect("it was counted"));
        (0..self.0.successor_count()).map(successor)
    }

    pub fn operand(self, position: usize) -> Value<'a> {
        Value(self.0.operand(position).expect("a verified op has its operands"))
    }

    pub fn result(self, position: usize) -> Value<'a> {
        Value(self.0.result(position).expect("a verified op has its results").into())
    }

    pub fn region(self, position: usize) -> Region<'a> {
        Region(self.0.region(position).expect("a verified op has its regions"))
    }

    /// The ops directly inside this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.regions().flat_map(Region::blocks).flat_map(Block::operations)
    }

    /// This op and all inside it, in the order of the text.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        from_fn(move || {
            let (op, end) = (pending.pop()?, pending.len());
            pending.extend(op.children());
            pending[end..].reverse();
            Some(op)
        })
    }

    /// An inherent or a discardable attribute.
    pub fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        let found = unsafe { mlirOperationGetAttributeByName(self.raw(), string_ref(name)) };
        unsafe { Attribute::from_option_raw(found) }
    }

    /// An attribute that is part of the op's definition.
    pub fn inherent(self, name: &str) -> Option<Attribute<'a>> {
        let found =
            unsafe { mlirOperationGetInherentAttributeByName(self.raw(), string_ref(name)) };
        unsafe { Attribute::from_option_raw(found) }
    }

    /// The inherent attributes and the other properties, as one attribute.
    pub fn properties(self) -> Option<Attribute<'a>> {
        unsafe { Attribute::from_option_raw(hecOperationGetProperties(self.raw())) }
    }

    /// The attributes that are not properties, sorted by name.
    pub fn discardable_attributes(self) -> impl Iterator<Item = (Cow<'a, str>, Attribute<'a>)> {
        let count = self.0.discardable_attribute_count();
        let named = (0..count).flat_map(move |at| self.0.discardable_attribute_at(at));
        named.map(|(name, value)| (spelled(name), value))
    }

    /// The name of the symbol that this op defines.
    pub fn symbol(self) -> Option<String> {
        self.attribute("sym_name")?.string()
    }

    /// Whether MLIR knows the op to be free of memory effects and speculatable.
    pub fn is_pure(self) -> bool {
        unsafe { hecOperationIsPure(self.raw()) }
    }

    /// Whether the op, or one inside it, is known to free memory or has unknown effects.
    pub fn may_free(self) -> bool {
        unsafe { hecOperationMayFree(self.raw()) }
    }

    /// Whether the op, or one inside it, is known to allocate on the stack.
    pub fn may_take_stack(self) -> bool {
        unsafe { hecOperationMayTakeStack(self.raw()) }
    }

    /// The indexing maps of a structured linalg op, also of a named one.
    pub fn indexing_maps(self) -> Option<Attribute<'a>> {
        unsafe { Attribute::from_option_raw(mlirLinalgGetIndexingMapsAttribute(self.raw())) }
    }
}

impl<'a> Region<'a> {
    pub fn entry(self) -> Option<Block<'a>> {
        self.0.first_block().map(Block)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        successors(self.entry(), |block| block.0.next_in_region().map(Block))
    }
}

impl<'a> Block<'a> {
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        let argument = move |at| Value(self.0.argument(at).expect("it was counted").into());
        (0..self.0.argument_count()).map(argument)
    }

    pub fn operations(self) -> impl Iterator<Item = Operation<'a>> {
        successors(self.0.first_operation(), |op| op.next_in_block()).map(Operation)
    }

    /// The last op, if MLIR knows it to be a terminator.
    pub fn terminator(self) -> Option<Operation<'a>> {
        self.0.terminator().map(Operation)
    }
}

impl<'a> Value<'a> {
    pub fn raw(self) -> MlirValue {
        self.0.to_raw()
    }

    pub fn address(self) -> Address {
        Address(self.raw().ptr.addr())
    }

    pub fn ty(self) -> Type<'a> {
        self.0.r#type()
    }

    pub fn location(self) -> Location<'a> {
        self.0.location()
    }

    /// The op of which this is a result.
    pub fn definition(self) -> Option<Operation<'a>> {
        let owner = || unsafe { Operation::from_raw(mlirOpResultGetOwner(self.raw())) };
        self.0.is_operation_result().then(owner)
    }

    /// The op of each use.
    pub fn users(self) -> impl Iterator<Item = Operation<'a>> {
        let present = |operand: MlirOpOperand| (!operand.ptr.is_null()).then_some(operand);
        let first = present(unsafe { mlirValueGetFirstUse(self.raw()) });
        successors(first, move |operand| present(unsafe { mlirOpOperandGetNextUse(*operand) }))
            .map(|operand| unsafe { Operation::from_raw(mlirOpOperandGetOwner(operand)) })
    }
}

impl Hash for Block<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_raw().ptr.hash(state)
    }
}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state)
    }
}
