//! Row-major order.

use super::{Expr, Leaf};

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
