//! Bounds on exact expressions and conditions.

use super::{End, IntervalOf};
use crate::ir::{Atom, Cond, Expr, Leaf};

/// What a user of the analysis knows. A function from a leaf to its range is enough.
pub trait KnownRanges<V: Leaf, N = i128> {
    fn leaf(&self, leaf: V) -> IntervalOf<N>;

    /// The range of a sum, given what follows from its atoms.
    fn sum(&self, _: &Expr<V>, found: IntervalOf<N>) -> IntervalOf<N> {
        found
    }

    /// The range of a product, given what follows from its factors.
    fn product(&self, _: &Atom<V>, found: IntervalOf<N>) -> IntervalOf<N> {
        found
    }
}

impl<V: Leaf, N, F: Fn(V) -> IntervalOf<N>> KnownRanges<V, N> for F {
    fn leaf(&self, leaf: V) -> IntervalOf<N> {
        self(leaf)
    }
}

impl<V: Leaf> Expr<V> {
    /// Bounds on the value. The leaves of an arm that is never chosen are not asked for.
    pub fn range<N: End>(&self, known: &impl KnownRanges<V, N>) -> IntervalOf<N> {
        let terms = self.terms().iter().map(|(atom, weight)| match weight {
            1 => atom.range(known),
            _ => atom.range(known) * IntervalOf::point(*weight),
        });
        known.sum(self, terms.fold(IntervalOf::point(self.offset()), |sum, term| sum + term))
    }
}

impl<V: Leaf> Atom<V> {
    pub fn range<N: End>(&self, known: &impl KnownRanges<V, N>) -> IntervalOf<N> {
        match self {
            Atom::Leaf(leaf) => known.leaf(*leaf),
            Atom::Product(factors) => {
                let product = factors.iter().map(|f| f.range(known)).reduce(|a, b| a * b);
                known.product(self, product.expect("there are factors"))
            }
            Atom::Floor(quotient) => {
                let (dividend, divisor) = (quotient.0.range(known), quotient.1.range(known));
                let floor = |a: N, b: N| if a.is_unbounded() { a } else { a.div_floor(&b) };
                let floors = dividend.corners(divisor.clone().positive(), floor);
                match (divisor.low > N::zero(), divisor.high > N::zero()) {
                    (true, _) => floors,
                    (false, true) => floors.hull(IntervalOf::point(0)),
                    (false, false) => IntervalOf::point(0),
                }
            }
            Atom::Min(options) => (options.iter().map(|option| option.range(known)))
                .reduce(|a, b| a.corners(b, N::min))
                .expect("there are options"),
            Atom::Select(choice) => match choice.0.range(known).only_value() {
                Some(truth) => if truth.is_zero() { &choice.2 } else { &choice.1 }.range(known),
                None => choice.1.range(known).hull(choice.2.range(known)),
            },
        }
    }
}

impl<V: Leaf> Cond<V> {
    /// Bounds on the truth value, [as an `i1`](IntervalOf::truth).
    pub fn range<N: End>(&self, known: &impl KnownRanges<V, N>) -> IntervalOf<N> {
        let join = |parts: &[Self], unit: i128, pick: fn(N, N) -> N| {
            let parts = parts.iter().map(|part| part.range(known));
            parts.fold(IntervalOf::point(unit), |all, part| all.corners(part, pick))
        };
        match self {
            Cond::NonNegative(expr) => {
                let range = expr.range(known);
                IntervalOf::truth(range.high >= N::zero(), range.low >= N::zero())
            }
            Cond::Zero(expr) => {
                let (range, zero) = (expr.range(known), IntervalOf::point(0));
                IntervalOf::truth(range.contains(zero.clone()), range == zero)
            }
            Cond::All(parts) => join(parts, -1, N::max),
            Cond::Any(parts) => join(parts, 0, N::min),
        }
    }
}
