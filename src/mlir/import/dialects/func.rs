//! The `func` dialect.

use super::prelude::*;
use crate::mlir::import::library;

pub const OPS: Table = &[
    ("call", Rule::Untyped(|this, op| call(this, op, this.attribute(op, "callee")?, 0))),
    ("call_indirect", Rule::Untyped(call_indirect)),
    ("return", Rule::Part),
];

fn call_indirect(this: &mut Importer, op: Operation) -> Imported {
    let constant = op.operand(0).definition().filter(|op| op.is("func.constant"))?;
    call(this, op, constant.inherent("value")?, 1)
}

/// The arguments are the operands from `first` on.
pub fn call(this: &mut Importer, op: Operation, callee: Attribute, first: usize) -> Imported {
    let (callee, results) = (callee.string()?, this.fresh_like(op.results()));
    let (passed, arguments) = (op.operands().skip(first), this.operands(op).split_off(first));
    let library = library(&callee, passed.map(api::Value::ty), op.results().map(api::Value::ty));
    this.emit(Kind::Call { callee: callee.into(), arguments, library }, &results);
    Some(results)
}
