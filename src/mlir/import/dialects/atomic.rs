//! The atomic updates of a memref. Where one thread runs them, each is a load and a store.

use super::{affine::REDUCTIONS, arith, prelude::*};

/// The ops whose regions run on the thread that gets to them.
const SEQUENTIAL: [&str; 8] = [
    "affine.for",
    "affine.if",
    "memref.alloca_scope",
    "scf.execute_region",
    "scf.for",
    "scf.if",
    "scf.index_switch",
    "scf.while",
];

pub fn update(this: &mut Importer, op: Operation) -> Imported {
    let (kind, operand) = (case(this.attribute(op, "kind")?, &REDUCTIONS)?, this.operand(op, 0));
    exchange(this, op, 1, |this, old| match kind {
        "assign" => Some(operand),
        _ => Some(this.binary(arith::named(kind)?, Flags::empty(), old, operand)),
    })
}

pub fn generic_update(this: &mut Importer, op: Operation) -> Imported {
    exchange(this, op, 0, |this, old| this.inline(op.region(0), &[old])?.pop())
}

/// Each lowering gives the old value, which the description calls "the latest that was stored".
fn exchange(
    this: &mut Importer,
    op: Operation,
    position: usize,
    new: impl FnOnce(&mut Importer, Value) -> Option<Value>,
) -> Imported {
    let outer = op.ancestors().skip(1).find(|it| !SEQUENTIAL.contains(&&*it.name()));
    let is_on_a_device =
        |it: Operation| it.is("gpu.module") || it.attribute("gpu.kernel").is_some();
    let is_alone =
        outer.is_some_and(|it| it.is("func.func") && !it.ancestors().any(is_on_a_device));
    // A load and a store would race where the op does not.
    if !is_alone || this.scope.has_opaque_atomics {
        this.atomics = Atomics::Opaque;
        return None;
    }
    this.atomics = this.atomics.max(Atomics::Plain);
    let (memref, cell) = (this.operand(op, position), this.subscripts(op, position + 1));
    let old = this.load(memref, &cell);
    let new = new(this, old)?;
    this.store(memref, &cell, new);
    Some(vec![old])
}
