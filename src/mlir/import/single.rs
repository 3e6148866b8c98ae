//! One op on its own, for `simplify`.

use super::Importer;
use crate::{
    ir::{Kind, Node, Scalar, Term},
    mlir::api::{Operation, Value, prelude::*},
};

/// The node that an op is, if it is a scalar constant or exactly one scalar op on its operands.
pub fn single<'a>(
    op: Operation<'a>,
    operand: impl FnMut(Value<'a>) -> Term,
) -> Option<(Node, Scalar)> {
    let is_scalar = op.operands().chain(op.results()).all(|value| value.ty().scalar().is_some());
    if !is_scalar || op.results().len() != 1 || op.regions().len() > 0 {
        return None;
    }
    let has_index =
        op.operands().chain(op.results()).any(|v| v.ty().scalar() == Some(Scalar::Index));
    if has_index && op.index_width() != Scalar::Index.width() {
        return None;
    }
    let mut importer = Importer::new(op);
    let inputs = importer.fresh_like(op.operands());
    importer.bind(op.operands(), &inputs);
    importer.import_op(op)?;
    // An operand that is there twice has the later of its two values.
    let inputs: Vec<_> = op.operands().map(|value| importer.value(value)).collect();
    importer.prologue.append(&mut importer.statements);
    let [statement] = &importer.prologue[..] else { return None };
    let node = match &statement.kind {
        Kind::Const(bits) if inputs.is_empty() => Node::Const(bits.clone()),
        Kind::Scalar { op: scalar, flags, operands } if operands[..] == inputs => {
            Node::Op { op: *scalar, flags: *flags, operands: op.operands().map(operand).collect() }
        }
        _ => return None,
    };
    Some((node, op.result(0).ty().scalar()?))
}
