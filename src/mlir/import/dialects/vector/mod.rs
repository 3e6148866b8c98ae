//! The `vector` dialect.

mod bitcast;
mod memory;
mod reduce;
mod shuffle;

pub use bitcast::bitcast;
pub use memory::{for_each_packed, load_lanes, store_lanes};

use super::{memref::access, prelude::*};

pub const OPS: Table = &[
    ("load", Rule::Speculatable(|this, op| access(this, op, 0, load_lanes))),
    ("store", Rule::Typed(|this, op| access(this, op, 1, store_lanes))),
    ("maskedload", Rule::Typed(memory::masked_load)),
    ("maskedstore", Rule::Typed(memory::masked_store)),
    ("expandload", Rule::Typed(memory::expand_load)),
    ("compressstore", Rule::Typed(memory::compress_store)),
    ("type_cast", Rule::Memory(shaped::cast)),
    ("gather", Rule::Typed(memory::gather)),
    ("scatter", Rule::Typed(memory::scatter)),
    ("transfer_read", Rule::Typed(memory::transfer_read)),
    ("transfer_write", Rule::Typed(memory::transfer_write)),
    ("broadcast", Rule::Typed(shuffle::broadcast)),
    ("extract", Rule::Typed(shuffle::extract)),
    ("insert", Rule::Typed(shuffle::insert)),
    ("extract_strided_slice", Rule::Typed(shuffle::extract_strided_slice)),
    ("insert_strided_slice", Rule::Typed(shuffle::insert_strided_slice)),
    ("from_elements", Rule::Typed(shaped::from_elements)),
    ("to_elements", Rule::Typed(shuffle::to_elements)),
    ("shuffle", Rule::Typed(shuffle::shuffle)),
    ("interleave", Rule::Typed(shuffle::interleave)),
    ("deinterleave", Rule::Typed(shuffle::deinterleave)),
    ("shape_cast", Rule::Typed(shuffle::shape_cast)),
    ("transpose", Rule::Typed(shuffle::transpose)),
    ("reduction", Rule::Typed(reduce::reduction)),
    ("multi_reduction", Rule::Typed(reduce::multi_reduction)),
    ("contract", Rule::Typed(reduce::contract)),
    ("outerproduct", Rule::Typed(reduce::outer_product)),
    ("scan", Rule::Typed(reduce::scan)),
    ("fma", Rule::Scalar(Op::Fma)),
    ("bitcast", Rule::Typed(bitcast)),
    ("step", Rule::Typed(step)),
    ("vscale", Rule::Typed(|this, _| Some(vec![this.vscale()]))),
    ("scalable.extract", Rule::Speculatable(shuffle::extract_part)),
    ("scalable.insert", Rule::Speculatable(shuffle::insert_part)),
    ("create_mask", Rule::Typed(|this, op| box_mask(this, op, this.subscripts(op, 0)))),
    ("constant_mask", Rule::Typed(constant_mask)),
    ("mask", Rule::Typed(mask)),
    ("yield", Rule::Part),
    ("print", Rule::Untyped(super::print::print)),
];

/// The ops whose rules heed a `vector.mask` around them.
const MASKABLE: [&str; 7] = [
    "vector.gather",
    "vector.outerproduct",
    "vector.transfer_read",
    "vector.transfer_write",
    "vector.reduction",
    "vector.multi_reduction",
    "vector.contract",
];

fn mask(this: &mut Importer, op: Operation) -> Imported {
    let masked = op.children().next()?;
    let has_passthru = op.operands().len() > 1;
    if masked.is("vector.yield") && !has_passthru {
        return Some(this.operands(masked));
    }
    (MASKABLE.iter().any(|name| masked.is(name)) && !has_passthru).then_some(())?;
    // On its own the op could become opaque, and lose its mask.
    let results = this.reading(masked, |this| this.apply(super::rule(masked)?, masked))?;
    this.bind(masked.results(), &results);
    Some(this.operands(op.region(0).entry()?.terminator()?))
}

/// The mask of the `vector.mask` around `op`.
fn outer_mask(this: &Importer, op: Operation) -> Option<Value> {
    op.parent().filter(|parent| parent.is("vector.mask")).map(|parent| this.operand(parent, 0))
}

/// Whether a lane of a mask is set. Without a mask all are.
fn is_set(this: &mut Importer, mask: Option<Value>, lane: &[Expr]) -> Cond {
    let Some(mask) = mask else { return true.into() };
    match this.known.masks.get(&mask) {
        Some(bounds) => in_box(lane, bounds),
        None => Cond::truth(this.load(mask, lane)),
    }
}

/// A mask of rank zero has one bound, as if it had one lane.
fn in_box(lane: &[Expr], bounds: &[Expr]) -> Cond {
    let lane = lane.iter().cloned().chain([0.into()]);
    Cond::all(lane.zip(bounds).map(|(at, bound)| at.below(bound.clone())))
}

fn box_mask(this: &mut Importer, op: Operation, bounds: Vec<Expr>) -> Imported {
    let mask = this.tabulate(op, &this.result_sizes(op, &[])?, |this, lane| {
        let bit = Expr::select(in_box(lane, &bounds), (-1).into(), 0.into());
        Some(this.materialize(&bit, Scalar::BOOL))
    })?;
    this.known.masks.insert(mask[0], bounds);
    Some(mask)
}

/// A scalable axis is set everywhere or nowhere.
fn constant_mask(this: &mut Importer, op: Operation) -> Imported {
    let mut bounds = this.mixed(op, "mask_dim_sizes", &[])?;
    for (axis, (bound, size)) in izip!(&mut bounds, this.result_sizes(op, &[])?).enumerate() {
        if op.result(0).ty().scales(axis) && *bound != 0.into() {
            *bound = size;
        }
    }
    box_mask(this, op, bounds)
}

fn step(this: &mut Importer, op: Operation) -> Imported {
    this.tabulate(op, &this.result_sizes(op, &[])?, |this, lane| this.indices(lane).pop())
}
