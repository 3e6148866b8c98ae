//! Changes to the scalar ops of IR that hec owns.

use super::{
    Owned, Spelling,
    api::{Attribute, Operation, Type, Value},
};
use crate::ir::Scalar;
use indexmap::IndexSet;
use melior::ir::{BlockLike, Identifier, operation::OperationBuilder};
use mlir_sys::{mlirOperationDestroy, mlirValueReplaceAllUsesOfWith};

/// One function or other op of a module, which nothing else reads meanwhile.
pub struct Editor<'a> {
    pub(super) unit: Operation<'a>,
    values: IndexSet<Value<'a>>,
}

/// Numbers a value for its [`Editor`]. A scalar op goes by the number of its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle(usize);

impl Owned {
    /// The functions and the other ops of this module, and of the modules inside it.
    pub fn units(&mut self) -> Vec<Editor<'_>> {
        fn units(op: Operation) -> Vec<Editor> {
            match op.is("builtin.module") {
                true => op.children().flat_map(units).collect(),
                false => vec![Editor { unit: op, values: IndexSet::new() }],
            }
        }
        units(self.op())
    }
}

impl<'a> Editor<'a> {
    pub(super) fn handle(&mut self, value: Value<'a>) -> Handle {
        Handle(self.values.insert_full(value).0)
    }

    fn op(&self, result: Handle) -> Operation<'a> {
        self.values[result.0].definition().expect("it is the result of an op")
    }

    /// What an op uses by now.
    pub fn operands(&mut self, op: Handle) -> Vec<Handle> {
        self.op(op).operands().map(|operand| self.handle(operand)).collect()
    }

    pub fn is_valid(&self, op: Handle) -> bool {
        self.op(op).is_valid()
    }

    /// Makes an op with one result just before another, at its location.
    pub fn insert_before(
        &mut self,
        next: Handle,
        spelling: &Spelling,
        operands: &[Handle],
        ty: Scalar,
    ) -> Handle {
        let (next, context) = (self.op(next), &*self.unit.context());
        context.get_or_load_dialect(spelling.name.split('.').next().unwrap_or_default());
        let attribute = spelling.attribute.iter().map(|(name, text)| {
            let value = Attribute::parse(context, text).expect("MLIR reads what hec spells");
            (Identifier::new(context, name), value)
        });
        let op = OperationBuilder::new(&spelling.name, next.location())
            .add_operands(&Vec::from_iter(operands.iter().map(|it| self.values[it.0].0)))
            .add_results(&[Type::parse(context, &ty.to_string()).expect("it is a scalar type")])
            .add_attributes(&Vec::from_iter(attribute))
            .build();
        let block = next.block().expect("a scalar op is in a block");
        let op = block.0.insert_operation_before(next.0, op.expect("its type is not inferred"));
        // The op lives as long as its block, and not only while the context is lent.
        self.handle(unsafe { Operation::from_raw(op.to_raw()) }.result(0))
    }

    pub fn replace_uses(&mut self, old: Handle, new: Handle) {
        unsafe { mlirValueReplaceAllUsesOfWith(self.values[old.0].raw(), self.values[new.0].raw()) }
    }

    /// Erases those of the ops, which must be distinct, whose result is not used, the last first.
    pub fn erase_unused(self, ops: &[Handle]) {
        for op in ops.iter().rev().map(|&op| self.op(op)) {
            if op.result(0).users().next().is_none() {
                unsafe { mlirOperationDestroy(op.raw()) }
            }
        }
    }
}
