//! Row-major order, and strides.

use super::{Expr, Leaf};
use itertools::Itertools;

pub fn product(sizes: &[Expr]) -> Expr {
    sizes.iter().fold(1.into(), |product, size| product * size.clone())
}

/// The position of a cell in row-major order.
pub fn linearize<V: Leaf>(subscripts: &[Expr<V>], sizes: &[Expr<V>]) -> Expr<V> {
    let axes = subscripts.iter().zip(sizes);
    axes.fold(0.into(), |position, (at, size)| position * size.clone() + at.clone())
}

/// The cell at a position in row-major order. A position out of bounds gives a first subscript
/// out of bounds.
pub fn delinearize(mut position: Expr, sizes: &[Expr]) -> Vec<Expr> {
    let mut subscripts = Vec::new();
    for size in sizes.iter().skip(1).rev() {
        subscripts.push(position.clone().modulo(size.clone()));
        position = position.floor_div(size.clone());
    }
    subscripts.extend(sizes.first().map(|_| position));
    subscripts.reverse();
    subscripts
}

/// Whether no two cells have one address, given the stride and the size of each axis. A size that
/// is not known may be any.
pub fn is_one_to_one(axes: impl Iterator<Item = (i64, Option<i64>)>) -> bool {
    let long = axes.filter(|(_, size)| size.is_none_or(|size| size > 1));
    let mut long = long.map(|(stride, size)| (stride.unsigned_abs(), size)).sorted();
    // Each stride must go past all the cells that the shorter ones reach.
    let reach = long.try_fold(0, |reach: u64, (stride, size)| {
        let along = size.map_or(u64::MAX, |size| stride.saturating_mul(size as u64 - 1));
        (stride > reach).then(|| reach.saturating_add(along))
    });
    reach.is_some()
}
