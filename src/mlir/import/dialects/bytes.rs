//! `memref.view`, which gives a shape and an element type to a range of bytes.
//!
//! A buffer of the core language has one element type. So a view of another type has a meaning only
//! where nothing else can see its bytes, and is then a buffer of its own.

use super::{memref, prelude::*};

pub fn view(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let (start, sizes) = (this.expr(operands[1]), this.result_sizes(op, &operands[2..])?);
    let width = width(op)?;
    let end = start.clone() + product(&sizes) * width;
    let is_inside = Cond::all([start.clone().at_least(0), this.size(operands[0], 0).at_least(end)]);
    this.require(is_inside, "the slice is out of bounds");
    if this.result_element(op)? == Scalar::Int(8) {
        return Some(vec![this.view(op, &sizes, |point| vec![start + linearize(point, &sizes)])]);
    }
    owns_its_bytes(op)?;
    this.require(start.modulo(width.into()).equals(0), "a misaligned buffer");
    Some(vec![memref::allocate(this, op, &sizes, Storage::Stack, Contents::Fresh)?])
}

/// How many bytes an element of a view has, if none is padding.
fn width(view: Operation) -> Option<i128> {
    let bits = view.result(0).ty().element()?.scalar()?.width();
    [8, 16, 32, 64].contains(&bits).then_some(i128::from(bits / 8))
}

/// The bytes of a view, if they are constant.
fn span(view: Operation) -> Option<std::ops::Range<i128>> {
    let start = view.operand(1).definition().filter(|it| it.is("arith.constant"))?;
    let start = i128::from(start.inherent("value")?.integer()?);
    let mut sizes = view.result(0).ty().shape().into_iter();
    Some(
        start
            ..start
                + sizes.try_fold(width(view)?, |bytes, size| bytes.checked_mul(size?.into()))?,
    )
}

/// Succeeds if the view is of an aligned allocation of its own block, which has only disjoint views
/// that are only accessed, and only before it is freed.
fn owns_its_bytes(view: Operation) -> Option<()> {
    let (bytes, block) = (view.operand(0), view.block()?);
    let allocation = bytes.definition().filter(|it| it.block() == Some(block))?;
    let alignment = allocation.inherent("alignment").and_then(Attribute::integer).unwrap_or(1);
    let is_aligned = allocation.is("memref.alloca") && i128::from(alignment) >= width(view)?;
    (is_aligned || allocation.is("memref.alloc")).then_some(())?;
    let (frees, views): (Vec<_>, Vec<_>) = bytes.users().partition(|it| it.is("memref.dealloc"));
    frees.iter().all(|free| free.block() == Some(block)).then_some(())?;
    let living = Vec::from_iter(block.operations().take_while(|op| !frees.contains(op)));
    let mut pending = Vec::new();
    for other in views {
        other.is("memref.view").then_some(())?;
        let is_apart = || {
            span(view).zip(span(other)).is_some_and(|(a, b)| a.end <= b.start || b.end <= a.start)
        };
        (other == view || other.result(0).users().next().is_none() || is_apart()).then_some(())?;
        pending.extend(other.result(0).users());
    }
    while let Some(user) = pending.pop() {
        user.ancestors()
            .any(|op| op.block() == Some(block) && living.contains(&op))
            .then_some(())?;
        // A memref of memrefs could keep the view.
        let holds_memrefs =
            |it: api::Type| it.element().is_some_and(|held| held.is_shaped() && !held.is_vector());
        (!user.operands().any(|operand| holds_memrefs(operand.ty()))).then_some(())?;
        match user.name().split_once('.')? {
            ("memref", "subview" | "cast" | "collapse_shape" | "expand_shape") => {
                pending.extend(user.result(0).users())
            }
            ("memref" | "affine" | "vector", "load" | "store") | ("memref", "copy" | "dim") => {}
            ("vector", "transfer_read" | "transfer_write") => {}
            _ => _ = user.indexing_maps()?,
        }
    }
    Some(())
}
