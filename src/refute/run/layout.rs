//! A buffer as an offset and strides into the cells of its root.

use super::{Buffer, memory::View, packed_count, points};
use crate::{
    ir::{Atom, Expr, Interval},
    refute::input::Point,
};
use num_integer::Integer;

/// Each cell of it is in bounds, in the root and in each view on the way there.
#[derive(Clone)]
pub struct Layout {
    pub offset: i64,
    pub shape: Point,
    pub strides: Point,
}

/// An expression over the axes of a view.
type Subscript = Expr<usize>;

impl Buffer<'_> {
    /// `None` if it or its root cannot be packed, or if it has no strides or may reach past its source.
    pub fn layout(&self) -> Option<Layout> {
        match self {
            Buffer::Root(root) => {
                let array = &root.borrow().array;
                array.packed_count().map(|_| Layout::row_major(array.shape.clone()))
            }
            Buffer::View(view) => {
                view.layout.get_or_init(|| view.source.layout()?.through(view)).clone()
            }
        }
    }
}

impl Layout {
    /// The first position of each run of adjacent cells, in order, and the length of all runs.
    pub fn rows(&self) -> (Vec<usize>, usize) {
        if self.shape.contains(&0) {
            return (Vec::new(), 0);
        }
        let (mut outer, mut length) = (self.shape.clone(), 1);
        while let Some(&size) = outer.last()
            && (size == 1 || self.strides[outer.len() - 1] == length)
        {
            length *= size;
            outer.pop();
        }
        let along = |point: Point| point.iter().zip(&self.strides).map(|(i, s)| i * s).sum::<i64>();
        let firsts = points(outer).map(|point| (self.offset + along(point)) as usize);
        (firsts.collect(), length as usize)
    }

    fn row_major(shape: Point) -> Layout {
        let mut strides = Point::from_elem(1, shape.len());
        for axis in (1..shape.len()).rev() {
            // Only that of an empty buffer can overflow.
            strides[axis - 1] = strides[axis].saturating_mul(shape[axis]);
        }
        Layout { offset: 0, shape, strides }
    }

    fn through(&self, view: &View) -> Option<Layout> {
        let (shape, definition) = (view.shape.clone(), view.definition);
        let mut strides = Point::from_elem(0, shape.len());
        if packed_count(&shape)? == 0 {
            return Some(Layout { offset: 0, shape, strides });
        }
        let axes = |axis: usize| Interval::new(0, shape[axis] - 1);
        let simplified = |expr: Subscript| expr.range(&axes).only_value().map_or(expr, Expr::from);
        let mut leaf = |leaf| match definition.coordinates.iter().position(|&c| c == leaf) {
            Some(axis) => simplified(Expr::leaf(axis)),
            None => Expr::constant(view.captured(leaf).expect("the view has captured each leaf")),
        };
        let mut position = Expr::constant(self.offset);
        for (axis, subscript) in definition.subscripts.iter().enumerate() {
            let subscript = subscript.rebuild(&mut leaf, &|a, b| simplified(a.floor_div(b)));
            is_within(&subscript, self.shape[axis], &axes).then_some(())?;
            position = position + subscript * i128::from(self.strides[axis]);
        }
        for (atom, weight) in position.terms() {
            let Atom::Leaf(axis) = atom else { return None };
            strides[*axis] = (*weight).try_into().ok()?;
        }
        Some(Layout { offset: position.offset().try_into().ok()?, shape, strides })
    }
}

/// Whether a subscript is sure to be valid for an axis of `size`.
fn is_within(subscript: &Subscript, size: i64, axes: &impl Fn(usize) -> Interval) -> bool {
    let bounds = [subscript.range(axes), range_by_remainders(subscript, axes)];
    bounds.iter().any(|it| it.low >= 0) && bounds.iter().any(|it| it.high < size.into())
}

/// Bounds in which `x` cancels out of `x - d * floor(x / d)`. They take each such quotient for
/// `(x - r) / d`, with any remainder `r`.
fn range_by_remainders(expr: &Subscript, axes: &impl Fn(usize) -> Interval) -> Interval {
    let quotient = |atom: &Atom<usize>| match atom {
        Atom::Floor(it) => Some((it.0.clone(), it.1.as_constant().filter(|d| *d < 1 << 32)?)),
        _ => None,
    };
    let divisors = expr.terms().iter().filter_map(|(atom, _)| Some(quotient(atom)?.1));
    let scale = divisors.max().unwrap_or(1);
    let (mut sum, mut remainders) = (expr.clone() * scale, Interval::point(0));
    for (atom, weight) in expr.terms() {
        if let Some((dividend, d)) = quotient(atom).filter(|(_, d)| scale % d == 0) {
            let replaced = dividend - Expr::from(atom.clone()) * d;
            sum = sum + replaced * *weight * (scale / d);
            let remainder = Interval::new(1 - d, 0) * Interval::point(scale / d);
            remainders = remainders + remainder * Interval::point(*weight);
        }
    }
    let Interval { low, high } = sum.range(axes) + remainders;
    Interval { low: Integer::div_ceil(&low, &scale), high: Integer::div_floor(&high, &scale) }
}
