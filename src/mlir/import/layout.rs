//! Where the cells of a memref lie, for the few ops whose meaning depends on it.

use super::{Importer, Known, dialects};
use crate::{
    ir::{Atom, Expr, Value, product},
    mlir::api::{self, prelude::*},
};
use itertools::Itertools;

/// What is known of a memref's descriptor. The layout of an argument may have unknown parts.
#[derive(Clone, Default)]
pub struct Layout {
    /// The row-major allocation, global or argument from whose start the offset counts.
    pub base: Option<Value>,
    pub offset: Option<Expr>,
    pub strides: Vec<Option<Expr>>,
}

impl Importer {
    /// Records that `buffer`, if it is a row-major memref, is all of its memory.
    pub fn note_allocation(&mut self, buffer: Value, ty: api::Type) {
        if ty.has_identity_layout() {
            self.known.layouts.insert(buffer, Layout { base: Some(buffer), ..Layout::default() });
        }
    }

    /// Likewise for an argument or a global, which another value may stand for too.
    pub fn note_shared(&mut self, buffer: Value, ty: api::Type) {
        self.note_allocation(buffer, ty);
        self.known.shared.insert(buffer, false);
    }

    /// The buffer under all views that this function makes.
    pub fn bottom(&self, buffer: Value) -> Value {
        self.known.bottoms.get(&buffer).copied().unwrap_or(buffer)
    }

    /// Whether the text shows that two buffers have no cell in common. Arguments count as distinct
    /// only for an op that `assumes` so.
    pub fn are_apart(&self, buffers: [Value; 2], assumes: bool) -> bool {
        let Known { allocations, shared, globals, .. } = &self.known;
        let bottoms = buffers.map(|buffer| self.bottom(buffer));
        let is_own = |bottom: &Value| allocations.contains(bottom);
        buffers.iter().any(|buffer| self.type_of(*buffer).buffer().is_none_or(|ty| ty.by_value))
            || bottoms[0] != bottoms[1]
                && bottoms.iter().all(|bottom| is_own(bottom) || shared.contains_key(bottom))
                && (bottoms.iter().any(is_own)
                    || assumes && !bottoms.iter().all(|bottom| globals.contains(bottom)))
    }

    /// The base of a layout, for an op that goes to it past the bounds of any view.
    pub fn reach_base(&mut self, layout: &Layout) -> Option<Value> {
        self.known.shared.entry(layout.base?).and_modify(|reached| *reached = true);
        layout.base
    }

    /// What the type of a memref states, and for the rest what its definition says.
    pub fn layout(&mut self, memref: api::Value) -> Layout {
        let buffer = self.value(memref);
        let stated = self.stated_layout(buffer, memref.ty());
        let Some(derived) = self.known.layouts.get(&buffer) else { return stated };
        let stride = |(axis, stated): (usize, Option<Expr>)| {
            stated.or_else(|| derived.strides.get(axis).cloned()?)
        };
        Layout {
            base: derived.base,
            offset: stated.offset.or(derived.offset.clone()),
            strides: stated.strides.into_iter().enumerate().map(stride).collect(),
        }
    }

    /// The layout that `buffer` has if its type is `ty`.
    pub fn stated_layout(&mut self, buffer: Value, ty: api::Type) -> Layout {
        if ty.has_identity_layout() {
            let strides = row_major(&self.sizes(buffer)).into_iter().map(Some).collect();
            return Layout { base: None, offset: Some(0.into()), strides };
        }
        let (strides, offset) = ty.strides().unwrap_or((vec![None; ty.shape().len()], None));
        let strides = strides.into_iter().map(|stride| stride.map(Expr::constant)).collect();
        Layout { base: None, offset: offset.map(Expr::constant), strides }
    }
}

impl Layout {
    /// The distance of a cell from the start of the base.
    pub fn address(&self, subscripts: &[Expr]) -> Option<Expr> {
        let mut axes = subscripts.iter().zip(&self.strides).filter(|(at, _)| **at != 0.into());
        axes.try_fold(self.offset.clone()?, |sum, (at, stride)| {
            Some(sum + at.clone() * stride.clone()?)
        })
    }
}

/// The strides of a row-major buffer.
pub fn row_major(sizes: &[Expr]) -> Vec<Expr> {
    (1..=sizes.len()).map(|axis| product(&sizes[axis..])).collect()
}

/// Whether no two cells of a memref of this type have one address, as far as the type tells.
pub fn is_one_to_one(ty: api::Type) -> bool {
    if ty.has_identity_layout() {
        return true;
    }
    let shape = ty.shape();
    let Some((strides, _)) = ty.strides() else { return keeps_each_axis(ty).unwrap_or(false) };
    let axes = strides.into_iter().zip(shape).filter(|(_, size)| size.is_none_or(|size| size > 1));
    let mut axes = axes.filter_map(|(stride, size)| Some((stride?.unsigned_abs(), size))).sorted();
    // Each stride must go past all the cells that the shorter ones reach.
    let reach = axes.try_fold(0, |reach: u64, (stride, size)| {
        let along = size.map_or(u64::MAX, |size| stride.saturating_mul(size as u64 - 1));
        (stride > reach).then(|| reach.saturating_add(along))
    });
    reach.is_some()
}

/// The results of the layout's map, whose leaves are the numbers of the axes.
pub fn mapped(ty: api::Type) -> Option<Vec<Expr>> {
    dialects::subscripts(ty.layout_map()?, &axes(ty))
}

fn axes(ty: api::Type) -> Vec<Expr> {
    (0..ty.shape().len() as u32).map(|axis| Expr::leaf(Value(axis))).collect()
}

/// Whether each subscript is a result of the layout's map, or its quotient and remainder both are.
fn keeps_each_axis(ty: api::Type) -> Option<bool> {
    let results = mapped(ty)?;
    let is_kept = |axis: &Expr| {
        results.iter().any(|result| match result.terms() {
            [(Atom::Leaf(leaf), _)] => axis.as_leaf() == Some(*leaf),
            [(Atom::Floor(quotient), 1)] => {
                quotient.0 == *axis && results.contains(&axis.clone().modulo(quotient.1.clone()))
            }
            _ => false,
        })
    };
    Some(axes(ty).iter().all(is_kept))
}
