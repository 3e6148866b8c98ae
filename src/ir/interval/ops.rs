//! Bounds on the signed value of an op on [narrow](Scalar::is_narrow) integers. Each operand is
//! given by its bounds and its type.

use super::Interval;
use crate::ir::{Flags, Op, Scalar};
use num_integer::Integer;
use std::cmp::Ordering;

impl Interval {
    /// Bounds on the result where it is not poison.
    pub fn of_op(op: Op, flags: Flags, operands: &[(Interval, Scalar)], ty: Scalar) -> Interval {
        let whole = Interval::of(ty);
        let stays = |exact: &Interval| flags.contains(Flags::NSW) || whole.contains(*exact);
        before_wrapping(op, operands).filter(stays).and_then(|e| e.meet(whole)).unwrap_or(whole)
    }

    /// Bounds on the result, if no operands within theirs make it wrap, trap or give poison.
    pub fn of_safe_op(
        op: Op,
        flags: Flags,
        operands: &[(Interval, Scalar)],
        ty: Scalar,
    ) -> Option<Interval> {
        let (a, b) = (operands[0].0, operands[operands.len() - 1].0);
        let exact = before_wrapping(op, operands)?;
        let is_unsafe = flags.contains(Flags::EXACT)
            || flags.contains(Flags::NUW) && a.low.min(b.low).min(exact.low) < 0
            || op.divides() && b.low <= 0
            || op.shifts() && (b.low < 0 || b.high >= ty.width().into());
        (!is_unsafe && Interval::of(ty).contains(exact)).then_some(exact)
    }
}

/// Bounds on a number that has the result as its low bits, where that is not poison.
fn before_wrapping(op: Op, operands: &[(Interval, Scalar)]) -> Option<Interval> {
    use Op::*;
    let (a, b, width) = (operands[0].0, operands[operands.len() - 1].0, operands[0].1.width());
    let (ua, ub) = (a.unsigned(width), b.unsigned(width));
    let ceiling = |a: i128, b: i128| Integer::div_ceil(&a, &b);
    // A divisor of zero and an oversized shift give poison, so neither needs a bound.
    let amount = || ub.corners(Interval::point(width - 1), i128::min);
    let ones = || {
        let most = a.high.max(b.high).max(!a.low).max(!b.low);
        !(-1i128 << (128 - most.leading_zeros()))
    };
    Some(match op {
        Select => operands[1].0.hull(b),
        Add => a + b,
        Sub => a + -b,
        Mul => a * b,
        DivS if b.low >= 0 => a.corners(b.positive(), |a, b| a / b),
        FloorDivS if b.low >= 0 => a.corners(b.positive(), i128::div_euclid),
        CeilDivS if b.low >= 0 => a.corners(b.positive(), ceiling),
        DivS | FloorDivS | CeilDivS => a.hull(-a),
        DivU => ua.corners(ub.positive(), |a, b| a / b),
        CeilDivU => ua.corners(ub.positive(), ceiling),
        Mod if b.low >= 0 => remainder(a, b.positive()),
        RemU => remainder(ua, ub.positive()),
        RemS if a.low >= 0 && b.low >= 0 => remainder(a, b.positive()),
        RemS => {
            let limit = b.hull(-b).positive().high - 1;
            Interval::new(a.low.clamp(-limit, 0), a.high.clamp(0, limit))
        }
        Shl => a.corners(amount(), |a, by| a << by),
        ShrS => a.corners(amount(), |a, by| a >> by),
        ShrU => ua.corners(amount(), |a, by| a >> by),
        MinS => a.corners(b, i128::min),
        MaxS => a.corners(b, i128::max),
        MinU => ua.corners(ub, i128::min),
        MaxU => ua.corners(ub, i128::max),
        And if width == 1 => a.corners(b, i128::max),
        Or if width == 1 => a.corners(b, i128::min),
        And if a.low >= 0 || b.low >= 0 => Interval::new(0, ua.high.min(ub.high)),
        Or | Xor if a.low >= 0 && b.low >= 0 => Interval::new(0, ones()),
        And | Or | Xor => Interval::new(!ones(), ones()),
        Ctlz | Cttz | Ctpop => Interval::new(0, width),
        CmpI(predicate) => {
            let (a, b) = if predicate.is_unsigned() { (ua, ub) } else { (a, b) };
            let orders = [
                (a.low < b.high).then_some(Ordering::Less),
                a.meet(b).map(|_| Ordering::Equal),
                (a.high > b.low).then_some(Ordering::Greater),
            ];
            let holds = || orders.into_iter().flatten().map(|order| predicate.holds(order));
            Interval::truth(holds().any(|holds| holds), holds().all(|holds| holds))
        }
        ExtS | Trunc | Bitcast => a,
        ExtU => ua,
        _ => return None,
    })
}

/// What rounding down leaves, for a positive divisor.
fn remainder(a: Interval, b: Interval) -> Interval {
    match b.only_value().filter(|&b| a.low.div_euclid(b) == a.high.div_euclid(b)) {
        Some(b) => Interval::new(a.low.rem_euclid(b), a.high.rem_euclid(b)),
        None if a.low >= 0 => Interval::new(0, a.high.min(b.high - 1)),
        None => Interval::new(0, b.high - 1),
    }
}
