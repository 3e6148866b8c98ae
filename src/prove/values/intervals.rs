//! Bounds on the signed value that an integer has when it is not poison.
//!
//! A window keeps them for what it cuts off, so that a rewrite that rests on a range, such as
//! `divsi` to `divui`, is still a small question.

use crate::ir::{Bits, Flags, IntPredicate, Node, Op, Scalar, Term, Terms};
use itertools::{Itertools, iproduct};
use num_integer::Integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    low: i128,
    high: i128,
}

impl Interval {
    /// The bounds of a node from those of its operands. Floats and integers of over 64 bits have
    /// none.
    pub fn of(
        node: &Node,
        ty: Scalar,
        operands: &[(Option<Interval>, Scalar)],
    ) -> Option<Interval> {
        let whole = Interval::whole(ty)?;
        let found = match node {
            Node::Const(bits) => Interval::hull([bits.to_i64(ty)?.into()]),
            Node::Op { op, .. } => exact(*op, operands),
            _ => None,
        };
        let no_wrap = matches!(node, Node::Op { flags, .. } if flags.contains(Flags::NSW));
        let Some(found) = found else { return Some(whole) };
        let cut = Interval { low: found.low.max(whole.low), high: found.high.min(whole.high) };
        Some(if cut == found || no_wrap && cut.low <= cut.high { cut } else { whole })
    }

    /// An unknown that has exactly these values, and no more bits than they need.
    pub fn unknown(self, terms: &mut Terms, ty: Scalar, may_be_poison: bool) -> Term {
        let digits = |end: i128| 128 - end.max(!end).leading_zeros();
        let digits = digits(self.low).max(digits(self.high));
        let (width, least, [raise, lower, extend]) = match self.low {
            0.. if digits > 0 => (digits, 0, [Op::MaxU, Op::MinU, Op::ExtU]),
            _ => (digits + 1, -1 << digits, [Op::MaxS, Op::MinS, Op::ExtS]),
        };
        let narrow = Scalar::Int(width);
        let mut term = terms.var(narrow, may_be_poison);
        for (op, end, limit) in [(raise, self.low, least), (lower, self.high, !(-1 << digits))] {
            if end != limit {
                let end = terms.add(Node::Const(Bits::wrap(end, narrow)), narrow);
                term = terms.op(op, &[term, end], narrow);
            }
        }
        if narrow == ty { term } else { terms.op(extend, &[term], ty) }
    }

    pub fn only_value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    fn whole(ty: Scalar) -> Option<Interval> {
        let is_narrow = !ty.is_float() && (1..=64).contains(&ty.width());
        is_narrow.then(|| Interval { low: -1 << (ty.width() - 1), high: !(-1 << (ty.width() - 1)) })
    }

    fn hull(values: impl IntoIterator<Item = i128>) -> Option<Interval> {
        values.into_iter().minmax().into_option().map(|(low, high)| Interval { low, high })
    }

    fn ends(self) -> [i128; 2] {
        [self.low, self.high]
    }

    /// The bounds of the unsigned value.
    fn unsigned(self, width: u32) -> Interval {
        match (self.low, self.high) {
            (0.., _) => self,
            (low, high @ ..0) => Interval { low: low + (1 << width), high: high + (1 << width) },
            _ => Interval { low: 0, high: !(-1 << width) },
        }
    }
}

/// Bounds on the result before it wraps.
fn exact(op: Op, operands: &[(Option<Interval>, Scalar)]) -> Option<Interval> {
    if op == Op::Select {
        return Interval::hull([operands[1].0?.ends(), operands[2].0?.ends()].concat());
    }
    let (a, b, width) = (operands[0].0?, operands.last()?.0?, operands[0].1.width());
    let (ua, ub) = (a.unsigned(width), b.unsigned(width));
    // Each of these is monotone in either operand while the other is fixed.
    let corners = |a: Interval, b: Interval, op: fn(i128, i128) -> i128| {
        Interval::hull(iproduct!(a.ends(), b.ends()).map(|(a, b)| op(a, b)))
    };
    // A divisor of zero and an oversized shift give poison.
    let positive = |b: Interval| Interval { low: b.low.max(1), high: b.high.max(1) };
    let most = i128::from(width - 1);
    let amount = Interval { low: ub.low.min(most), high: ub.high.min(most) };
    let ones = |end: i128| !(-1 << (128 - end.max(!end).leading_zeros()));
    let bits = [a.low, a.high, b.low, b.high].map(ones).into_iter().max()?;
    match op {
        Op::Add => corners(a, b, |a, b| a + b),
        Op::Sub => corners(a, b, |a, b| a - b),
        Op::Mul => corners(a, b, |a, b| a * b),
        Op::DivS if b.low >= 0 => corners(a, positive(b), |a, b| a / b),
        Op::FloorDivS if b.low >= 0 => corners(a, positive(b), i128::div_euclid),
        Op::CeilDivS if b.low >= 0 => corners(a, positive(b), |a, b| Integer::div_ceil(&a, &b)),
        Op::DivS | Op::FloorDivS | Op::CeilDivS => Interval::hull([a.low, a.high, -a.low, -a.high]),
        Op::DivU => corners(ua, positive(ub), |a, b| a / b),
        Op::CeilDivU => corners(ua, positive(ub), |a, b| Integer::div_ceil(&a, &b)),
        Op::RemU => Interval::hull([0, ua.high.min(positive(ub).high - 1)]),
        Op::Mod if b.low >= 0 => Interval::hull([0, b.high - 1]),
        Op::RemS => {
            let limit = (b.low.abs().max(b.high.abs()) - 1).max(0);
            Interval::hull([0, a.low.clamp(-limit, limit), a.high.clamp(-limit, limit)])
        }
        Op::Shl => corners(a, amount, |a, by| a << by),
        Op::ShrS => corners(a, amount, |a, by| a >> by),
        Op::ShrU => corners(ua, amount, |a, by| a >> by),
        Op::MinS => corners(a, b, i128::min),
        Op::MaxS => corners(a, b, i128::max),
        Op::MinU => corners(ua, ub, i128::min),
        Op::MaxU => corners(ua, ub, i128::max),
        Op::And if a.low >= 0 || b.low >= 0 => Interval::hull([0, ua.high.min(ub.high)]),
        Op::Or | Op::Xor if a.low >= 0 && b.low >= 0 => Interval::hull([0, bits]),
        Op::And | Op::Or | Op::Xor => Interval::hull([!bits, bits]),
        Op::Ctlz | Op::Cttz | Op::Ctpop => Interval::hull([0, width.into()]),
        Op::CmpI(predicate) => {
            use IntPredicate::*;
            let (a, b) = if matches!(predicate, Ult | Ule | Ugt | Uge) { (ua, ub) } else { (a, b) };
            let (less, greater) = (a.low < b.high, a.high > b.low);
            let equal = a.low <= b.high && b.low <= a.high;
            let outcomes = [
                (less, matches!(predicate, Ne | Slt | Sle | Ult | Ule)),
                (equal, matches!(predicate, Eq | Sle | Sge | Ule | Uge)),
                (greater, matches!(predicate, Ne | Sgt | Sge | Ugt | Uge)),
            ];
            let possible = outcomes.into_iter().filter(|(possible, _)| *possible);
            Interval::hull(possible.map(|(_, holds)| -i128::from(holds)))
        }
        Op::ExtS | Op::Trunc => Some(a),
        Op::ExtU => Some(ua),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ir::eval,
        prove::values::{
            egraph::{OPS, pattern::accepts},
            samples::Samples,
        },
    };

    const I3: Scalar = Scalar::Int(3);

    fn intervals() -> impl Iterator<Item = Interval> + Clone {
        (-4..4).flat_map(|low| (low..4).map(move |high| Interval { low, high }))
    }

    #[test]
    fn every_result_lies_in_its_interval() {
        for (&op, ty) in iproduct!(&*OPS, [Scalar::BOOL, Scalar::Int(2), I3, Scalar::Int(4)]) {
            let is_unary = ty != I3 && !matches!(op, Op::CmpI(_))
                || matches!(op, Op::AbsI | Op::Ctlz | Op::Cttz | Op::Ctpop);
            let wraps = matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc);
            let cases = iproduct!(intervals(), intervals(), [Flags::empty(), Flags::NSW]);
            for (a, b, flags) in cases.filter(|_| op != Op::Select && accepts(op, I3, ty)) {
                let (count, flags) =
                    (if is_unary { 1 } else { 2 }, if wraps { flags } else { Flags::empty() });
                let node = Node::Op { op, flags, operands: Default::default() };
                let found =
                    Interval::of(&node, ty, &[(Some(a), I3), (Some(b), I3)][..count]).unwrap();
                for (x, y) in iproduct!(a.low..=a.high, b.low..=b.high) {
                    let values = [x, y].map(|value| Some(Bits::wrap(value, I3)));
                    let result = eval(op, flags, &values[..count], &[I3; 2][..count], ty).bits();
                    let inside = |bits: Bits| {
                        (found.low..=found.high).contains(&bits.to_i64(ty).unwrap().into())
                    };
                    assert!(result.is_none_or(inside), "{op:?} {flags:?} {a:?} {b:?}");
                }
            }
        }
    }

    #[test]
    fn an_unknown_takes_exactly_the_values_of_its_interval() {
        for interval in intervals() {
            let mut terms = Terms::default();
            let term = interval.unknown(&mut terms, I3, false);
            let var = terms.reachable([term])[0];
            let value = |input| {
                let pinned = [(var, Bits::wrap(input, terms.type_of(var)))].into_iter().collect();
                Samples::pinned(Default::default(), pinned).fingerprint(&terms, term)
            };
            let constant = |value| {
                let mut terms = Terms::default();
                let term = terms.int(value, I3);
                Samples::new(Default::default()).fingerprint(&terms, term)
            };
            let expected = (interval.low..=interval.high).map(constant).sorted().collect_vec();
            assert_eq!((0..8).map(value).sorted().dedup().collect_vec(), expected, "{interval:?}");
        }
    }
}
