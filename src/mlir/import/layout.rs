//! Where the cells of a memref lie, for the few ops whose meaning depends on it.

use super::{Importer, Known, dialects, types::element_axes};
use crate::{
    ir::{self, Atom, Expr, Value, product},
    mlir::api::{self, Strides, prelude::*},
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
    pub fn note_allocation(&mut self, buffer: Value) {
        if self.type_of(buffer).buffer().is_some_and(|ty| !ty.by_value && ty.layout.is_none()) {
            self.known.layouts.insert(buffer, Layout { base: Some(buffer), ..Layout::default() });
        }
    }

    /// Likewise for an argument or a global, which another value may stand for too.
    pub fn note_shared(&mut self, buffer: Value) {
        self.note_allocation(buffer);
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

    /// Says that an op goes to the base of a layout past the bounds of any view.
    pub fn reach(&mut self, base: Value) {
        self.known.shared.entry(base).and_modify(|reached| *reached = true);
    }

    /// The base of a layout, for such an op.
    pub fn reach_base(&mut self, layout: &Layout) -> Option<Value> {
        layout.base.inspect(|base| self.reach(*base))
    }

    /// What the type of a memref states, and for the rest what its definition says.
    pub fn layout(&mut self, memref: api::Value) -> Layout {
        self.known_layout(self.value(memref), cell_strides(memref.ty()))
    }

    /// Likewise, given the strides and the offset that its type states.
    pub fn known_layout(&mut self, buffer: Value, stated: Option<Strides>) -> Layout {
        let stated = self.stated_layout(buffer, stated);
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

    /// A buffer, whose type has no layout if that would only spell out the row-major one.
    pub fn plainly_typed(&mut self, name: api::Value) -> Value {
        let (buffer, ty) = (self.value(name), self.buffer_type(self.value(name)).clone());
        if ty.layout.is_none() {
            return buffer;
        }
        let (layout, dense) = (self.layout(name), row_major(&self.sizes(buffer)));
        if layout.offset != Some(0.into())
            || layout.strides.into_iter().ne(dense.into_iter().map(Some))
        {
            return buffer;
        }
        self.cast(buffer, ir::Type::Buffer(ir::BufferType { layout: None, ..ty }.into()))
    }

    /// The layout of a memref whose type states this.
    pub fn stated_layout(&mut self, buffer: Value, stated: Option<Strides>) -> Layout {
        let ty = self.buffer_type(buffer);
        if ty.layout.is_none() {
            let strides = row_major(&self.sizes(buffer)).into_iter().map(Some).collect();
            return Layout { base: None, offset: Some(0.into()), strides };
        }
        let (strides, offset) = stated.unwrap_or((vec![None; ty.shape.len()], None));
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

/// What a type states of its layout, counted in the scalars that its elements are made of.
pub fn cell_strides(ty: api::Type) -> Option<Strides> {
    let ((strides, offset), lanes) = (ty.strides()?, element_axes(ty));
    let scaled = |number: Option<i64>| number?.checked_mul(lanes.iter().product());
    let inner = (1..=lanes.len()).map(|axis| Some(lanes[axis..].iter().product()));
    Some((strides.into_iter().map(scaled).chain(inner).collect(), scaled(offset)))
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
    ir::is_one_to_one(
        strides.into_iter().zip(shape).filter_map(|(stride, size)| Some((stride?, size))),
    )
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
