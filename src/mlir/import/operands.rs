//! Reads the operands and result types of an op.

use super::{Importer, buffer_type};
use crate::{
    ir::{Expr, Scalar, Type, Value},
    mlir::api::{self, Operation, prelude::*},
};

impl Importer {
    pub fn value(&self, value: api::Value) -> Value {
        self.values[&value.address()]
    }

    pub fn operand(&self, op: Operation, position: usize) -> Value {
        self.value(op.operand(position))
    }

    pub fn operands(&self, op: Operation) -> Vec<Value> {
        op.operands().map(|operand| self.value(operand)).collect()
    }

    /// The operands from `start` on, which are all of type `index`.
    pub fn subscripts(&self, op: Operation, start: usize) -> Vec<Expr> {
        op.operands().skip(start).map(|operand| self.expr(self.value(operand))).collect()
    }

    /// The groups of operands of an op that has several of variable length.
    pub fn segments<const N: usize>(&self, op: Operation) -> Option<[Vec<Value>; N]> {
        let mut operands = op.operands().map(|operand| self.value(operand));
        let lengths: [i64; N] = op.inherent("operandSegmentSizes")?.integers()?.try_into().ok()?;
        Some(lengths.map(|length| operands.by_ref().take(length as usize).collect()))
    }

    /// The sizes of the result: those that its type states, and the others from `dynamic`.
    pub fn result_sizes(&self, op: Operation, dynamic: &[Value]) -> Option<Vec<Expr>> {
        let ty = op.result(0).ty();
        let shape = buffer_type(ty).map_or(Vec::new(), |ty| ty.shape);
        self.scaled_sizes(ty).or_else(|| self.fill_gaps(&shape, dynamic))
    }

    pub fn result_type(&self, op: Operation) -> Type {
        self.import_type(op.result(0).ty())
    }

    /// The type of the result if that is a scalar, or else of its elements.
    pub fn result_element(&self, op: Operation) -> Option<Scalar> {
        self.result_type(op).element()
    }

    pub fn fill_gaps(&self, numbers: &[Option<i64>], dynamic: &[Value]) -> Option<Vec<Expr>> {
        let mut dynamic = dynamic.iter().map(|value| self.expr(*value));
        numbers.iter().map(|number| number.map(Expr::constant).or_else(|| dynamic.next())).collect()
    }
}
