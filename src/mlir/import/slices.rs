//! Slices that are taken from a tensor, updated, and put back where they were.
//!
//! Tiling makes these, and bufferization updates them in place. So does import: the update copies
//! the whole tensor and stores to the slice of that copy, which is then the result of `insert_slice`.
//! That is the same tensor in any case, and the prover needs no copy if the old one is dead.

use super::{Importer, shaped::Slice};
use crate::{
    ir::{Expr, Extent, Value},
    mlir::api::{self, Operation},
};
use itertools::Itertools;

/// A slice of a tensor.
#[derive(Clone)]
pub struct Part {
    whole: Value,
    slice: Slice,
    /// The tensor that `whole` equals outside the slice.
    original: Value,
}

impl Importer {
    /// Notes that `view`, the result of `op`, is a slice of its first operand.
    pub fn note_part(&mut self, op: Operation, view: Value, slice: Slice) {
        let whole = self.operand(op, 0);
        // With a stride of zero, a store to one cell of the slice would show in another.
        let moves = |stride: &Expr| stride.as_constant().is_some_and(|stride| stride != 0);
        if slice.strides.iter().all(moves) && is_put_back(op) {
            self.known.parts.insert(view, Part { whole, slice, original: whole });
        }
    }

    /// A [writable](Self::writable) copy of a slice, in a copy of its whole tensor.
    pub fn writable_part(&mut self, view: Value) -> Option<Value> {
        let part = self.known.parts.get(&view)?.clone();
        let (whole, ty, sizes) =
            (self.writable(part.whole), self.type_of(view).clone(), self.sizes(view));
        let copy = self.define_view(whole, ty, &sizes, |at| part.slice.locate(at), Extent::Part);
        self.known.parts.insert(copy, Part { whole, ..part });
        Some(copy)
    }

    /// The tensor that is `target` with `source` in this slice, if there is one already.
    pub fn with_part(&self, source: Value, target: Value, slice: &Slice) -> Option<Value> {
        let part = self.known.parts.get(&source)?;
        (part.original == target && part.slice == *slice).then_some(part.whole)
    }
}

/// A guess that a slice goes through some updates to an `insert_slice`, and that no other op needs
/// the tensor.
fn is_put_back(extract: Operation) -> bool {
    let (whole, mut part) = (extract.operand(0), extract.result(0));
    let others = whole.users().filter(|&user| user != extract && !user.is("tensor.dim"));
    let Ok(insert) = others.exactly_one() else { return false };
    if !insert.is("tensor.insert_slice") || insert.operand(1) != whole {
        return false;
    }
    while part != insert.operand(0) {
        let Some(next) = updated(part) else { return false };
        part = next;
    }
    true
}

/// The result of the one op that does more than read a tensor, if it has it as its destination.
fn updated(tensor: api::Value) -> Option<api::Value> {
    let readers = ["tensor.dim", "tensor.extract", "tensor.extract_slice", "vector.transfer_read"];
    let users = tensor.users().filter(|user| !readers.contains(&&*user.name()));
    let user = users.exactly_one().ok().filter(|user| user.results().len() == 1)?;
    let destination = match &*user.name() {
        "tensor.insert" | "tensor.insert_slice" | "vector.transfer_write" => user.operand(1),
        _ => user.indexing_maps().and(user.operands().last())?,
    };
    let maker = user.parent().filter(|parent| parent.is("vector.mask")).unwrap_or(user);
    maker.results().next().filter(|_| destination == tensor)
}
