//! The `func` dialect.

use super::Table;
use crate::{
    ir::{Kind, Value},
    mlir::{
        api::Operation,
        import::{Importer, Rule},
    },
};

pub const OPS: Table = &[("call", Rule::Untyped(call)), ("return", Rule::Part)];

fn call(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let callee = op.inherent("callee")?.string()?.into();
    let results = this.fresh_like(op.results());
    this.emit(Kind::Call { callee, arguments: this.operands(op) }, &results);
    Some(results)
}
