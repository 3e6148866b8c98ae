//! Where the cells of a memref lie, for the few ops whose meaning depends on it.

use super::{Importer, buffers::product};
use crate::{
    ir::{Expr, Value},
    mlir::api::{self, Container},
};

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
        if ty.container() == Some(Container::MemRef) && ty.has_identity_layout() {
            self.known.layouts.insert(buffer, Layout { base: Some(buffer), ..Layout::default() });
        }
    }

    /// Likewise for an argument or a global, which another value may stand for too.
    pub fn note_shared(&mut self, buffer: Value, ty: api::Type) {
        self.note_allocation(buffer, ty);
        self.known.shared.insert(buffer, false);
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
        let mut axes = subscripts.iter().zip(&self.strides);
        axes.try_fold(self.offset.clone()?, |sum, (at, stride)| {
            Some(sum + at.clone() * stride.clone()?)
        })
    }
}

/// The strides of a row-major buffer.
pub fn row_major(sizes: &[Expr]) -> Vec<Expr> {
    (1..=sizes.len()).map(|axis| product(&sizes[axis..])).collect()
}
