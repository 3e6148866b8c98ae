//! The `func` dialect.

use super::Table;
use crate::{
    ir::{Kind, Value},
    mlir::{
        api::{self, Attribute, Operation, prelude::*},
        import::{Importer, Rule, library},
    },
};

pub const OPS: Table = &[
    (
        "call",
        Rule::Untyped(|this, op| call(this, op, this.attribute(op, "callee")?, this.operands(op))),
    ),
    ("call_indirect", Rule::Untyped(call_indirect)),
    ("return", Rule::Part),
];

fn call_indirect(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let constant = op.operand(0).definition().filter(|op| op.is("func.constant"))?;
    call(this, op, constant.inherent("value")?, this.operands(op).split_off(1))
}

fn call(
    this: &mut Importer,
    op: Operation,
    callee: Attribute,
    arguments: Vec<Value>,
) -> Option<Vec<Value>> {
    let (callee, results) = (callee.string()?, this.fresh_like(op.results()));
    let passed = op.operands().skip(op.operands().len() - arguments.len());
    let library = library(&callee, passed.map(api::Value::ty), op.results().map(api::Value::ty));
    this.emit(Kind::Call { callee: callee.into(), arguments, library }, &results);
    Some(results)
}
