//! The interval analysis. A user supplies the ranges of its leaves, and gets bounds on an
//! [expression](Expr::range) or on [an op](Interval::of_op).

mod exprs;
mod ops;

pub use exprs::KnownRanges;

use super::{Cond, Expr, Leaf, SIZE_LIMIT, Scalar};
use num_bigint::BigInt;
use num_integer::Integer;
use std::ops::{Add, Mul, Neg, Shl};

/// The integers from `low` to `high`, of which there is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntervalOf<N> {
    pub low: N,
    pub high: N,
}

/// The fast kind. An end that grows too large becomes "no bound".
pub type Interval = IntervalOf<i128>;

/// The kind for those that size a type by it, and so need a bound however large.
pub type BigInterval = IntervalOf<BigInt>;

/// Stands for "no bound". A true end is at most half of it, so sums of ends cannot overflow.
const UNBOUNDED: i128 = 1 << 120;

/// The end of an interval. The defaults are those of a type that cannot overflow.
pub trait End: Integer + Clone + From<i128> + Neg<Output = Self> + Shl<u32, Output = Self> {
    fn is_unbounded(&self) -> bool {
        false
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    /// The least interval that this type can hold round the given one.
    fn outward(low: Self, high: Self) -> IntervalOf<Self> {
        IntervalOf { low, high }
    }
}

impl End for BigInt {}

impl End for i128 {
    fn is_unbounded(&self) -> bool {
        self.abs() >= UNBOUNDED
    }

    fn times(self, other: i128) -> i128 {
        self.saturating_mul(other)
    }

    fn outward(low: i128, high: i128) -> Interval {
        let limit = UNBOUNDED / 2;
        Interval {
            low: if low < -limit { -UNBOUNDED } else { low.min(limit) },
            high: if high > limit { UNBOUNDED } else { high.max(-limit) },
        }
    }
}

impl<N: End> IntervalOf<N> {
    pub fn new(low: impl Into<N>, high: impl Into<N>) -> Self {
        N::outward(low.into(), high.into())
    }

    pub fn point(value: impl Into<N>) -> Self {
        let value = value.into();
        N::outward(value.clone(), value)
    }

    /// The signed values of so many bits.
    pub fn signed(width: u32) -> Self {
        let Some(digits) = width.checked_sub(1) else { return Self::point(0) };
        Self::new(-(N::one() << digits), (N::one() << digits) - N::one())
    }

    /// The signed value of an `i1`, whose true is -1.
    pub fn truth(may_hold: bool, must_hold: bool) -> Self {
        Self::new(-i128::from(may_hold), -i128::from(must_hold))
    }

    /// The bounds of the unsigned reading of a signed value of so many bits.
    pub fn unsigned(self, width: u32) -> Self {
        match (self.low < N::zero(), self.high < N::zero()) {
            (false, _) => self,
            (true, true) => self + Self::point(N::one() << width),
            (true, false) => Self::new(0, (N::one() << width) - N::one()),
        }
    }

    pub fn only_value(&self) -> Option<N> {
        (self.low == self.high).then(|| self.low.clone())
    }

    pub fn contains(&self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(IntervalOf { low, high })
    }

    pub fn hull(self, other: Self) -> Self {
        IntervalOf { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Applies a function that is monotone in each argument while the other is fixed.
    fn corners(self, other: Self, f: impl Fn(N, N) -> N) -> Self {
        let row = |b: N| {
            let (x, y) = (f(self.low.clone(), b.clone()), f(self.high.clone(), b));
            if x <= y { Self::new(x, y) } else { Self::new(y, x) }
        };
        if other.low == other.high { row(other.low) } else { row(other.low).hull(row(other.high)) }
    }

    /// The positive values, or 1 if there are none.
    fn positive(self) -> Self {
        IntervalOf { low: self.low.max(N::one()), high: self.high.max(N::one()) }
    }
}

impl Interval {
    pub const SIZES: Interval = Interval { low: 1 - SIZE_LIMIT, high: SIZE_LIMIT - 1 };
    pub const NATURAL: Interval = Interval { low: 0, high: UNBOUNDED };

    /// The signed values of an integer type of at most 64 bits.
    pub fn of(ty: Scalar) -> Interval {
        Interval::signed(ty.width().min(64))
    }

    pub fn is_bounded(self) -> bool {
        !self.low.is_unbounded() && !self.high.is_unbounded()
    }

    /// That `expr` lies in this interval.
    pub fn holds<V: Leaf>(self, expr: &Expr<V>) -> Cond<V> {
        let low = (!self.low.is_unbounded()).then(|| expr.clone().at_least(self.low));
        let high = (!self.high.is_unbounded()).then(|| expr.clone().below(self.high + 1));
        Cond::all(low.into_iter().chain(high))
    }
}

impl<N: End> Add for IntervalOf<N> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let plus = |a: N, b: N| match (a.is_unbounded(), b.is_unbounded()) {
            (true, _) => a,
            (_, true) => b,
            _ => a + b,
        };
        Self::new(plus(self.low, other.low), plus(self.high, other.high))
    }
}

impl<N: End> Neg for IntervalOf<N> {
    type Output = Self;
    fn neg(self) -> Self {
        IntervalOf { low: -self.high, high: -self.low }
    }
}

impl<N: End> Mul for IntervalOf<N> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        self.corners(other, N::times)
    }
}
