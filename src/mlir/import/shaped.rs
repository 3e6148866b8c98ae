//! The ops that memrefs, tensors and vectors have in common.

use super::{Imported, Importer, buffers::element_sizes};
use crate::{
    ir::{Cond, Expr, Scalar, Value, delinearize, linearize, product},
    mlir::api::{self, Operation, prelude::*},
};
use std::ops::Range;

/// The cells that `offsets`, `sizes` and `strides` pick from a buffer.
#[derive(Clone, PartialEq)]
pub struct Slice {
    pub offsets: Vec<Expr>,
    pub sizes: Vec<Expr>,
    pub strides: Vec<Expr>,
    /// The axes of the buffer that the slice has. On the others its size is one.
    pub kept: Vec<usize>,
}

impl Slice {
    /// Reads a slice of type `ty`. The last three of the `N` groups of operands describe it.
    pub fn of<const N: usize>(this: &Importer, op: Operation, ty: api::Type) -> Option<Slice> {
        let parts = &this.segments::<N>(op)?[N - 3..];
        // An axis of size one has only the subscript zero, so any of them gives the same cells.
        let mut stated =
            this.attribute(op, "static_sizes")?.static_integers()?.into_iter().enumerate();
        let keep = |size| stated.find(|(_, stated)| *stated == size).map(|(axis, _)| axis);
        let mut slice = Slice {
            offsets: this.mixed(op, "static_offsets", &parts[0])?,
            sizes: this.mixed(op, "static_sizes", &parts[1])?,
            strides: this.mixed(op, "static_strides", &parts[2])?,
            kept: ty.shape().into_iter().map(keep).collect::<Option<_>>()?,
        };
        for size in element_sizes(ty) {
            slice.kept.push(slice.sizes.len());
            slice.offsets.push(0.into());
            slice.sizes.push(size);
            slice.strides.push(1.into());
        }
        Some(slice)
    }

    /// Whether the slice may as well have kept another axis of size one in place of this one.
    pub fn is_ambiguous(&self, axis: usize) -> bool {
        let is_unit = |axis: &usize| self.sizes[*axis] == 1.into();
        let before = (0..=axis).rev().take_while(is_unit);
        let mut run = before.chain((axis..self.sizes.len()).take_while(is_unit));
        run.any(|other| !self.kept.contains(&other))
    }

    pub fn kept_sizes(&self) -> Vec<Expr> {
        self.kept.iter().map(|axis| self.sizes[*axis].clone()).collect()
    }

    /// The subscripts in the buffer of a cell of the slice.
    pub fn locate(&self, point: &[Expr]) -> Vec<Expr> {
        let mut subscripts = self.offsets.clone();
        for (axis, at) in self.kept.iter().copied().zip(point) {
            subscripts[axis] = subscripts[axis].clone() + at.clone() * self.strides[axis].clone();
        }
        subscripts
    }

    /// Requires that the first and the last cell on each axis, if it has any, lie in `buffer`.
    pub fn require_inside(&self, this: &mut Importer, buffer: Value) {
        let axes = this.sizes(buffer).into_iter().enumerate().map(|(axis, bound)| {
            let (first, size) = (self.offsets[axis].clone(), self.sizes[axis].clone());
            let last = first.clone() + (size.clone() - 1) * self.strides[axis].clone();
            let inside = match self.strides[axis].as_constant() {
                Some(0..) => Cond::all([first.at_least(0), last.below(bound)]),
                _ => Cond::all([first.within(bound.clone()), last.within(bound)]),
            };
            size.at_least(1).implies(inside)
        });
        this.require(Cond::all(axes), "the slice is out of bounds");
    }

    /// The result of `op`, which is this slice of its first operand.
    pub fn view(&self, this: &mut Importer, op: Operation) -> Value {
        self.require_inside(this, this.operand(op, 0));
        this.view(op, &self.kept_sizes(), |point| self.locate(point))
    }
}

pub fn dim(this: &mut Importer, op: Operation) -> Imported {
    let (buffer, axis) = (this.operand(op, 0), this.expr(this.operand(op, 1)));
    let rank = op.operand(0).ty().shape().len();
    this.require(axis.clone().within(rank as i128), "the axis is out of bounds");
    let mut size = None;
    for candidate in 0..rank {
        let chosen = axis.clone().equals(candidate as i128);
        if chosen.as_constant() != Some(false) {
            let here = this.size(buffer, candidate);
            size = Some(size.map_or(here.clone(), |other| Expr::select(chosen, here, other)));
        }
    }
    Some(this.indices(&[size.unwrap_or(0.into())]))
}

pub fn rank(this: &mut Importer, op: Operation) -> Imported {
    Some(vec![this.integer(op.operand(0).ty().shape().len() as i128, Scalar::Index)])
}

/// The first operand with the type of the result.
pub fn cast(this: &mut Importer, op: Operation) -> Imported {
    Some(vec![this.cast(this.operand(op, 0), this.result_type(op))])
}

/// The first operand with its axis `order[i]` as axis `i`.
pub fn transpose(this: &mut Importer, op: Operation, order: &[usize]) -> Value {
    let sizes = Vec::from_iter(order.iter().map(|axis| this.size(this.operand(op, 0), *axis)));
    this.view(op, &sizes, |point| {
        let mut subscripts = point.to_vec();
        order.iter().zip(point).for_each(|(axis, at)| subscripts[*axis] = at.clone());
        subscripts
    })
}

/// The axes of the higher rank that make up each axis of the lower.
pub fn groups(this: &Importer, op: Operation) -> Option<Vec<Range<usize>>> {
    let group = |axes: api::Attribute| {
        let axes = axes.integers()?;
        Some(*axes.first()? as usize..*axes.last()? as usize + 1)
    };
    this.attribute(op, "reassociation")?.elements()?.into_iter().map(group).collect()
}

pub fn collapse_shape(this: &mut Importer, op: Operation) -> Imported {
    let (groups, from) = (groups(this, op)?, this.sizes(this.operand(op, 0)));
    let (from, lanes) = from.split_at(op.operand(0).ty().shape().len());
    let sizes = Vec::from_iter(groups.iter().map(|group| product(&from[group.clone()])));
    Some(vec![this.view(op, &[&sizes, lanes].concat(), |point| {
        let axes = groups.into_iter().zip(point);
        let mut subscripts =
            Vec::from_iter(axes.flat_map(|(group, at)| delinearize(at.clone(), &from[group])));
        // A result of rank zero has no groups.
        subscripts.resize(from.len(), 0.into());
        [&subscripts, &point[sizes.len()..]].concat()
    })])
}

pub fn expand_shape(this: &mut Importer, op: Operation) -> Imported {
    let (groups, from) = (groups(this, op)?, this.sizes(this.operand(op, 0)));
    let (from, lanes) = from.split_at(groups.len());
    let sizes = this.mixed(op, "static_output_shape", &this.operands(op)[1..])?;
    let collapsed = Vec::from_iter(groups.iter().map(|group| product(&sizes[group.clone()])));
    this.require_same_sizes(from, &collapsed);
    Some(vec![this.view(op, &[&sizes, lanes].concat(), |point| {
        let axes = groups.into_iter().map(|group| linearize(&point[group.clone()], &sizes[group]));
        axes.chain(point[sizes.len()..].iter().cloned()).collect()
    })])
}

/// A reshape to the sizes that the second operand holds.
pub fn reshape(this: &mut Importer, op: Operation) -> Imported {
    let shape = this.operand(op, 1);
    (this.buffer_type(shape).element.width() <= 64).then_some(())?;
    let axes = 0..op.result(0).ty().shape().len();
    let sizes = Vec::from_iter(axes.map(|axis| this.load(shape, &[(axis as i128).into()]).into()));
    Some(vec![reshape_to(this, op, &sizes)])
}

/// The cells of the first operand, in the same row-major order, with other sizes.
pub fn reshape_to(this: &mut Importer, op: Operation, sizes: &[Expr]) -> Value {
    let from = this.sizes(this.operand(op, 0));
    this.require_same_sizes(&[product(&from)], &[product(sizes)]);
    this.view(op, sizes, |point| delinearize(linearize(point, sizes), &from))
}

/// A tensor or a vector of the operands, in row-major order.
pub fn from_elements(this: &mut Importer, op: Operation) -> Imported {
    let sizes = this.result_sizes(op, &[])?;
    let (result, rank) =
        (this.blank(this.result_type(op), &sizes), op.result(0).ty().shape().len());
    for (position, element) in (0..).zip(this.operands(op)) {
        this.write(result, &delinearize(Expr::constant(position), &sizes[..rank]), element)?;
    }
    Some(vec![result])
}
