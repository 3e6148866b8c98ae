//! Ranges of expressions, which settle most questions about overflow without a solver.

use super::{Arena, Guard, Index};
use crate::ir::{Atom, Cond, Expr, Node, Op, SIZE_LIMIT, Scalar, Term};

/// The integers from `low` to `high`. An end that is near the limits of `i128` means "no bound".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

/// Ends are kept within this, so that sums of them cannot overflow.
const UNBOUNDED: i128 = 1 << 120;

/// How many times larger than a total trip count one of its monomials may be.
const MAX_SLACK: i128 = 128;

impl Interval {
    pub const SIZES: Interval = Interval { low: 1 - SIZE_LIMIT, high: SIZE_LIMIT - 1 };
    pub const NATURAL: Interval = Interval { low: 0, high: UNBOUNDED };
    const ALL: Interval = Interval { low: -UNBOUNDED, high: UNBOUNDED };

    /// The signed values of an integer type of at most 64 bits.
    pub fn of(ty: Scalar) -> Interval {
        let half = (1 << ty.width().min(64)) / 2;
        Interval { low: -half, high: (half - 1).max(0) }
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// That `expr` lies in this interval.
    pub fn holds(self, expr: &Index) -> Guard {
        let low = (self.low > -UNBOUNDED).then(|| expr.clone().at_least(self.low));
        let high = (self.high < UNBOUNDED).then(|| expr.clone().below(self.high + 1));
        Cond::all(low.into_iter().chain(high))
    }

    fn point(value: i128) -> Interval {
        Interval { low: value, high: value }.bounded()
    }

    /// Rounds outward: an end past the limit moves to the limit on its own side.
    fn bounded(self) -> Interval {
        let limit = UNBOUNDED / 2;
        Interval {
            low: if self.low < -limit { -UNBOUNDED } else { self.low.min(limit) },
            high: if self.high > limit { UNBOUNDED } else { self.high.max(-limit) },
        }
    }

    fn plus(self, other: Interval) -> Interval {
        let low =
            if self.low.min(other.low) == -UNBOUNDED { -UNBOUNDED } else { self.low + other.low };
        let high =
            if self.high.max(other.high) == UNBOUNDED { UNBOUNDED } else { self.high + other.high };
        Interval { low, high }.bounded()
    }

    fn times(self, other: Interval) -> Interval {
        let corners =
            [self.low, self.high].map(|a| [other.low, other.high].map(|b| a.saturating_mul(b)));
        let corners = corners.as_flattened().iter().copied();
        let (low, high) =
            corners.fold((i128::MAX, i128::MIN), |(low, high), c| (low.min(c), high.max(c)));
        Interval { low, high }.bounded()
    }

    fn meet(self, other: Interval) -> Option<Interval> {
        let meet = Interval { low: self.low.max(other.low), high: self.high.min(other.high) };
        (meet.low <= meet.high).then_some(meet)
    }
}

impl Arena {
    /// Assumes that `term` lies in `range`. A contradiction is ignored, as it would prove anything.
    pub fn narrow(&mut self, term: Term, range: Interval) {
        if let Some(narrower) = self.leaf_range(term).meet(range) {
            self.ranges.insert(term, narrower);
        }
    }

    /// Assumes that the product of these trip counts of the source is a size, and notes the
    /// monomials that are then small too.
    pub fn assume_trip_count(&mut self, factors: &[Index]) {
        let is_shifted_size = |factor: &Index| matches!(factor.terms(), [(atom, 1..)] if self.atom_range(atom).low >= 0);
        // Where `n - 2` is positive, `n` is at most three times as much.
        let slack = factors
            .iter()
            .fold(1, |slack: i128, factor| slack.saturating_mul(1 - factor.offset().min(0)));
        // Where it is zero, the total says nothing about a product of the others.
        let may_hide_product = |factor: &Index| {
            factor.offset() < 0 && factors.iter().filter(|other| *other != factor).count() > 1
        };
        if slack <= MAX_SLACK && factors.iter().all(|f| is_shifted_size(f) && !may_hide_product(f))
        {
            let total =
                factors.iter().fold(Expr::constant(1), |total, factor| total * factor.clone());
            let products = total.terms().iter().filter(|(atom, _)| atom.factors().len() > 1);
            self.small_products.extend(products.map(|(atom, _)| atom.clone()));
        }
    }

    pub fn range(&self, expr: &Index) -> Interval {
        let mut sum = Interval::point(expr.offset());
        for (atom, weight) in expr.terms() {
            sum = sum.plus(self.atom_range(atom).times(Interval::point(*weight)));
        }
        self.remainder_range(expr).and_then(|range| range.meet(sum)).unwrap_or(sum)
    }

    /// The guard without the comparisons that ranges settle.
    pub fn settle(&self, guard: &Guard) -> Guard {
        match guard {
            Cond::NonNegative(expr) => match self.range(expr) {
                Interval { low: 0.., .. } => true.into(),
                Interval { high: ..0, .. } => false.into(),
                _ => guard.clone(),
            },
            Cond::Zero(expr) if !self.range(expr).contains(Interval::point(0)) => false.into(),
            Cond::Zero(_) => guard.clone(),
            Cond::All(parts) => Cond::all(parts.iter().map(|part| self.settle(part))),
            Cond::Any(parts) => Cond::any(parts.iter().map(|part| self.settle(part))),
        }
    }

    pub fn atom_range(&self, atom: &Atom<Term>) -> Interval {
        match atom {
            Atom::Leaf(leaf) => self.leaf_range(*leaf),
            Atom::Product(factors) => {
                let range =
                    factors.iter().fold(Interval::point(1), |p, f| p.times(self.atom_range(f)));
                let small = Interval { low: 0, high: SIZE_LIMIT * MAX_SLACK };
                range.meet(small).filter(|_| self.small_products.contains(atom)).unwrap_or(range)
            }
            Atom::Floor(quotient) => match (self.range(&quotient.0), quotient.1.as_constant()) {
                (Interval { low, high }, Some(d)) if low > -UNBOUNDED && high < UNBOUNDED => {
                    Interval { low: low.div_euclid(d), high: high.div_euclid(d) }
                }
                (Interval { low, high }, _) => Interval { low: low.min(0), high: high.max(0) },
            },
            Atom::Min(options) => options.iter().map(|option| self.range(option)).fold(
                Interval { low: UNBOUNDED, ..Interval::ALL },
                |least, next| Interval {
                    low: least.low.min(next.low),
                    high: least.high.min(next.high),
                },
            ),
            Atom::Select(choice) => {
                let (then, otherwise) = (self.range(&choice.1), self.range(&choice.2));
                Interval { low: then.low.min(otherwise.low), high: then.high.max(otherwise.high) }
            }
        }
    }

    fn leaf_range(&self, leaf: Term) -> Interval {
        if let Some(&range) = self.ranges.get(&leaf) {
            return range;
        }
        let natural = |term: Term| self.as_int(term).filter(|value| *value >= 0);
        let high = match self.node(leaf) {
            Node::Op { op: Op::And | Op::MinU, operands, .. } => {
                operands.iter().copied().find_map(natural)
            }
            _ => None,
        };
        high.map_or(Interval::of(self.type_of(leaf)), |high| Interval { low: 0, high })
    }

    /// Adding the ranges of the atoms would miss that `x - floor(x / d) * d` is below `d`.
    fn remainder_range(&self, expr: &Index) -> Option<Interval> {
        expr.terms().iter().find_map(|(atom, weight)| {
            let Atom::Floor(quotient) = atom else { return None };
            let d = quotient.1.as_constant().filter(|d| weight % d == 0)?;
            let remainder = quotient.0.clone() - Expr::from(atom.clone()) * d;
            let rest = expr.clone() - remainder * (-weight / d);
            (rest.terms().len() + 1 < expr.terms().len()).then(|| {
                let remainder = Interval { low: 0, high: d - 1 };
                self.range(&rest).plus(remainder.times(Interval::point(-weight / d)))
            })
        })
    }
}
