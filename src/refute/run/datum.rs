//! A scalar in a run, with a bound on how far another right run could be from it.
//!
//! The semantics leave some results open. The interpreter picks one and tracks a *slack* that
//! covers the rest, so two values differ only if no choice could make them agree.

use super::{ExecutionId, Ran, Stop};
use crate::ir::{Bits, Flags, FloatFormat, Freedom, MathFunction, Op, Outcome, Scalar, eval};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Datum {
    /// `None` is poison.
    pub bits: Option<Bits>,
    pub slack: Slack,
    /// What made it, if the run is traced.
    pub step: Option<ExecutionId>,
}

/// The other values that a datum could rightly have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slack {
    Exact,
    /// Any other NaN.
    Payload,
    /// Any float within `radius`, which is zero if only the sign of a zero is open. `roundings`
    /// counts the licensed ops behind it, since a longer sum can be reordered to worse effect.
    Near {
        radius: f64,
        roundings: u32,
        /// If it is a licensed product, how many powers of two its factors are from one, in all.
        /// No partial product of another order is further.
        spread: u32,
    },
    /// It is poison for its fresh bits alone. These are its bits with all of those clear, and set.
    Fresh([u64; 2]),
    /// Anything, even poison.
    Any,
}

/// The type and the flags of an op that is being applied.
#[derive(Clone, Copy)]
pub struct Application<'a> {
    op: Op,
    flags: Flags,
    types: &'a [Scalar],
    result: Scalar,
}

/// What an op of one format may do where it may be reassociated or fused.
pub struct Tolerance {
    /// The relative error of one rounding.
    pub unit: f64,
    /// The op may be off by this many roundings, and by one more for each such op behind it.
    pub margin: f64,
    /// The magnitudes, besides zero, that are far from overflow and underflow.
    pub moderate: Range<f64>,
    /// The greatest spread of a product that no order takes out of the normal numbers.
    pub spread: u32,
}

impl Datum {
    pub const POISON: Datum = Datum { bits: None, slack: Slack::Exact, step: None };

    pub fn exact(bits: Bits) -> Datum {
        Datum { bits: Some(bits), ..Datum::POISON }
    }

    /// A cell that nothing was stored to. Of a wide integer only the low bits are kept.
    pub fn fresh(ty: Scalar) -> Datum {
        let set = Bits::wrap(-1, ty).to_u64().unwrap_or(u64::MAX);
        Datum { slack: Slack::Fresh([0, set]), ..Datum::POISON }
    }

    pub fn unknown() -> Datum {
        Datum { slack: Slack::Any, ..Datum::exact(Bits::from(0)) }
    }

    pub fn is_unknown(&self) -> bool {
        self.slack == Slack::Any
    }

    pub fn is_poison(&self) -> bool {
        self.bits.is_none()
    }

    /// Whether every right run has these very bits.
    pub fn is_exact(&self) -> bool {
        self.slack == Slack::Exact && !self.is_poison()
    }

    /// The signed value of an integer that is neither poison nor unknown.
    pub fn integer(&self, ty: Scalar) -> Option<i64> {
        self.bits.as_ref().filter(|_| !self.is_unknown())?.to_i64(ty)
    }

    /// Whether no right run of the source, which gave `self`, can show what the target gave.
    pub fn rules_out(&self, target: &Datum, ty: Scalar) -> bool {
        let Some(expected) = &self.bits else { return false };
        if self.is_unknown() || target.is_unknown() {
            return false;
        }
        let Some(found) = &target.bits else { return true };
        match (ty, self.radius(), target.radius()) {
            (Scalar::Float(format), left, right) if left.or(right).is_some() => {
                let [expected, found] = [expected, found].map(|bits| bits.to_f64(format));
                // Another order may overflow, but accuracy only does at the end of the range.
                if expected.is_finite() && !found.is_finite() {
                    let furthest = expected + left.unwrap_or(0.0).copysign(expected);
                    let may_overflow = Bits::from_f64(furthest, format).to_f64(format) == found;
                    return self.roundings() == 0 && right.is_none() && !may_overflow;
                }
                let gap = (expected - found).abs();
                gap.is_finite() && gap > left.unwrap_or(0.0) + right.unwrap_or(0.0)
            }
            _ => expected != found && !(expected.is_nan(ty) && found.is_nan(ty)),
        }
    }

    /// Whether this allows all that `other` does, as one from a compiled run must. Their radii are
    /// each rounded in their own way.
    pub fn covers(&self, other: &Datum, ty: Scalar) -> bool {
        let are_nan =
            [self, other].iter().all(|it| it.bits.as_ref().is_some_and(|it| it.is_nan(ty)));
        let is_as_wide = match (self.slack, other.slack) {
            (Slack::Any, _) => return true,
            (Slack::Near { radius, .. }, Slack::Near { radius: least, .. }) => {
                radius >= least / 2.0
            }
            (Slack::Near { .. } | Slack::Payload, Slack::Exact | Slack::Payload) => true,
            (own, other) => own == other,
        };
        is_as_wide && (self.bits == other.bits || are_nan)
    }

    /// The result of a step of a float reduction from `before`, whose order is open.
    pub fn reordered(self, before: &Datum, op: Op, format: FloatFormat) -> Datum {
        let (Some(old), Some(new)) = (&before.bits, &self.bits) else { return self };
        let (old, new) = (old.to_f64(format), new.to_f64(format));
        let term = if op == Op::MulF { 1.0 } else { new - old };
        let roundings = self.roundings().saturating_add(1);
        let factors = [before.spread(old), exponent(new / old)];
        let spread = if op == Op::MulF { spread(factors, format) } else { Some(0) };
        let slack = match rounding_error(op, [old, term, 0.0], new, format, roundings).zip(spread) {
            Some((error, spread)) if !self.is_unknown() => {
                Slack::Near { radius: self.radius().unwrap_or(0.0) + error, roundings, spread }
            }
            _ => Slack::Any,
        };
        Datum { slack, ..self }
    }

    fn radius(&self) -> Option<f64> {
        match self.slack {
            Slack::Near { radius, .. } => Some(radius),
            _ => None,
        }
    }

    /// What it adds as a factor to the spread of a product, given its value.
    fn spread(&self, value: f64) -> u32 {
        match self.slack {
            Slack::Near { spread, .. } => spread.max(exponent(value)),
            _ => exponent(value),
        }
    }

    fn roundings(&self) -> u32 {
        match self.slack {
            Slack::Near { roundings, .. } => roundings,
            _ => 0,
        }
    }
}

impl<'t> Application<'t> {
    /// With `reassoc`, float sums and products carry that flag.
    pub fn new(
        op: Op,
        mut flags: Flags,
        types: &'t [Scalar],
        result: Scalar,
        reassoc: bool,
    ) -> Self {
        if reassoc && matches!(op, Op::AddF | Op::MulF) {
            flags |= Flags::REASSOC;
        }
        if flags.contains(Flags::UNSETTLED) {
            flags = (flags - Flags::UNSETTLED) | Flags::REASSOC | Flags::CONTRACT;
        }
        Application { op, flags, types, result }
    }

    /// The flags that the op is run with.
    pub fn flags(self) -> Flags {
        self.flags
    }

    /// The steps that it takes beyond one.
    pub fn cost(self) -> usize {
        match self.result.width().max(self.types[0].width()) as usize {
            ..=64 => 0,
            width => 16 + (width / 256).pow(2),
        }
    }

    pub fn apply<'a>(self, operands: &[&Datum]) -> Ran<'a, Datum> {
        let by_minus_one = || operands[1].bits == Some(Bits::wrap(-1, self.result));
        if self.op.divides()
            && (operands[1].is_unknown() || operands[0].is_unknown() && by_minus_one())
        {
            return Err(Stop::Inconclusive);
        }
        if self.op == Op::Select {
            return Ok(match operands[0].bits.as_ref().map(Bits::to_u64) {
                _ if operands[0].is_unknown() => Datum::unknown(),
                None => Datum::POISON,
                Some(Some(1)) => operands[1].clone(),
                Some(_) => operands[2].clone(),
            });
        }
        if let Some(masked) = self.follow_fresh_bits(operands) {
            return Ok(masked);
        }
        let bits: SmallVec<[_; 3]> = operands.iter().map(|datum| datum.bits.clone()).collect();
        let exact = operands.iter().all(|datum| datum.slack == Slack::Exact);
        let (value, freedom) = match eval(self.op, self.flags, &bits, self.types, self.result) {
            Outcome::Value(value) if exact && !self.is_open_conversion() => {
                return Ok(Datum::exact(value));
            }
            Outcome::Undefined(reason) => return Err(Stop::undefined(reason)),
            Outcome::Poison if exact || bits.contains(&None) => return Ok(Datum::POISON),
            Outcome::Poison => return Ok(Datum::unknown()),
            Outcome::Value(value) => (value, None),
            Outcome::Free(value, freedom) => (value, Some(freedom)),
        };
        let slack = self.slack(operands, &value, freedom).unwrap_or(Slack::Any);
        Ok(Datum { bits: Some(value), slack, step: None })
    }

    /// The result, if the op follows each bit and the only poison in its operands is fresh bits.
    fn follow_fresh_bits(self, operands: &[&Datum]) -> Option<Datum> {
        use Op::*;
        let is_fresh = |datum: &&Datum| matches!(datum.slack, Slack::Fresh(_));
        let is_followed = match self.op {
            And | Or => operands.iter().any(is_fresh),
            Shl | ShrS | ShrU => is_fresh(&operands[0]) && !is_fresh(&operands[1]),
            Trunc | ExtS | ExtU => is_fresh(&operands[0]),
            _ => false,
        };
        if !is_followed || operands.iter().any(|datum| datum.is_poison() && !is_fresh(datum)) {
            return None;
        }
        let is_wide = self.result.width().max(self.types[0].width()) > 64;
        if is_wide || !self.flags.is_empty() || operands.iter().any(|datum| datum.is_unknown()) {
            return Some(Datum::unknown());
        }
        // Each bit of the result rises with those of the operands, so the two extremes tell all.
        let [clear, set] = [0, 1].map(|end| {
            let bits = operands.iter().map(|datum| match datum.slack {
                Slack::Fresh(ends) => Some(ends[end].into()),
                _ => datum.bits.clone(),
            });
            let bits = SmallVec::<[_; 2]>::from_iter(bits);
            eval(self.op, self.flags, &bits, self.types, self.result).bits()?.to_u64()
        });
        Some(match [clear?, set?] {
            [clear, set] if clear == set => Datum::exact(clear.into()),
            ends => Datum { slack: Slack::Fresh(ends), ..Datum::POISON },
        })
    }

    /// `None` if the result has no useful bound.
    fn slack(self, operands: &[&Datum], value: &Bits, freedom: Option<Freedom>) -> Option<Slack> {
        let mut centers = [0.0; 3];
        for ((center, datum), ty) in centers.iter_mut().zip(operands).zip(self.types) {
            match (datum.slack, ty) {
                (Slack::Any, _) => return None,
                (_, Scalar::Float(format)) => *center = datum.bits.as_ref()?.to_f64(*format),
                _ => {}
            }
        }
        if self.jumps(operands, centers, freedom) {
            return None;
        }
        let Scalar::Float(format) = self.result else {
            let steady = self.corners(operands, centers).all(|c| c.as_ref() == Some(value));
            return steady.then_some(Slack::Exact);
        };
        let center = value.to_f64(format);
        let is_exp = self.op == Op::Math(MathFunction::Exp) && !self.flags.contains(Flags::AFN);
        // So far past the overflow of any format, no accuracy explains a number. A softmax that
        // lost its maximum gets there.
        if is_exp && centers[0] >= 1024.0 && operands[0].is_exact() {
            return Some(Slack::Exact);
        }
        // So it does the NaN of a logarithm below zero, and that an exponential passes it on.
        let is_log = self.op == Op::Math(MathFunction::Log) && !self.flags.contains(Flags::AFN);
        if operands[0].radius().is_none()
            && (is_exp && centers[0].is_nan() || is_log && centers[0] <= -1e-4)
        {
            return Some(Slack::Payload);
        }
        let folds = matches!(self.op, Op::TruncF(_)) && self.is_open_conversion();
        let freedom = if folds { Some(Freedom::Rounding) } else { freedom };
        // The sign of a zero does not reach a result that is not zero.
        let mut radii = operands.iter().filter_map(|datum| datum.radius());
        let is_near = radii.any(|radius| radius > 0.0 || center == 0.0);
        if !is_near && freedom <= Some(Freedom::Payload) {
            return Some(if center.is_nan() { Slack::Payload } else { Slack::Exact });
        }
        let licensed = u32::from(freedom == Some(Freedom::Rounding));
        let roundings = operands.iter().fold(licensed, |sum, d| sum.saturating_add(d.roundings()));
        // Only a sum with a license makes a longer sum of its operands.
        let is_sum = licensed > 0 && matches!(self.op, Op::AddF | Op::SubF | Op::Fma);
        let roundings = if is_sum { roundings } else { roundings.min(1) };
        let own = match freedom {
            Some(Freedom::Rounding)
                if self.op == Op::AddF && self.flags.contains(Flags::ACCUMULATES) =>
            {
                rounding_error(self.op, centers, center, format, roundings)?;
                Tolerance::of(format).of_accumulation(centers[0], centers[1], roundings)
            }
            Some(Freedom::Rounding) => {
                rounding_error(self.op, centers, center, format, roundings)?
                    * Tolerance::coarseness(self.flags)
            }
            // Up to zero it lies between 0 and 1, also where an approximation clamps.
            Some(Freedom::Accuracy) if is_exp && centers[0] <= 0.0 => {
                approximation_error([0.0; 3], center, format)?
            }
            Some(Freedom::Accuracy) => approximation_error(centers, center, format)?,
            _ => 0.0,
        };
        let inherited = self.corners(operands, centers).try_fold(0.0, |widest: f64, corner| {
            let distance = (corner?.to_f64(format) - center).abs();
            distance.is_finite().then_some(widest.max(distance))
        })?;
        let radius = own + inherited;
        let is_exact = radius == 0.0 && center != 0.0;
        let is_product = matches!(self.op, Op::MulF | Op::DivF) && licensed > 0;
        let factors = || [0, 1].map(|at| operands[at].spread(centers[at]));
        let spread = if is_product { spread(factors(), format)? } else { 0 };
        Some(if is_exact { Slack::Exact } else { Slack::Near { radius, roundings, spread } })
    }

    /// Whether the op can jump or turn back within the slack of its operands. If it cannot, its
    /// extremes are at the corners.
    fn jumps(self, operands: &[&Datum], [a, b, _]: [f64; 3], freedom: Option<Freedom>) -> bool {
        use MathFunction::*;
        let radius = |position: usize| operands.get(position).and_then(|datum| datum.radius());
        let widest = radius(0).into_iter().chain(radius(1)).reduce(f64::max);
        match self.op {
            Op::Bitcast => true,
            Op::CopySign if operands[1].slack == Slack::Payload => true,
            Op::CopySign | Op::DivF => {
                radius(1).is_some_and(|r| b.abs() <= r)
                    || b == 0.0 && freedom >= Some(Freedom::Sign)
            }
            Op::CmpF(_) => widest.is_some_and(|r| r > 0.0 && (a - b).abs() <= 2.0 * r),
            // With so few digits, another order of a sum may give any result.
            Op::TruncF(_) if self.result.small().is_some() => {
                widest > Some(0.0) || self.is_open_conversion()
            }
            // Off the real axis it is monotone in each operand.
            Op::Math(Atan2) => a.abs() <= radius(0).unwrap_or(0.0),
            Op::RemF | Op::Math(Tan) => widest.is_some(),
            // Repeated products lose accuracy with the exponent.
            Op::Math(FPowI) if self.is_large_exponent(operands[1]) => true,
            Op::Math(PowF | FPowI) => widest.is_some_and(|r| a <= r),
            Op::Math(Sin | Cos) => widest.is_some_and(|r| r > 0.25),
            _ => false,
        }
    }

    /// MLIR folds a narrowing and a widening away when both carry `contract`.
    fn is_open_conversion(self) -> bool {
        self.flags.contains(Flags::CONTRACT)
            && (matches!(self.op, Op::TruncF(_)) || self.result.small().is_some())
    }

    fn is_large_exponent(self, exponent: &Datum) -> bool {
        let exponent = exponent.bits.as_ref().and_then(|bits| bits.to_i64(self.types[1]));
        exponent.is_none_or(|exponent| exponent.unsigned_abs() > 16)
    }

    /// The results with each operand at one end of its slack.
    fn corners(self, operands: &[&Datum], centers: [f64; 3]) -> impl Iterator<Item = Option<Bits>> {
        let wide = (0..operands.len()).filter(|&at| operands[at].radius() > Some(0.0));
        let wide = wide.fold(0, |mask, at| mask | 1 << at);
        (0..=wide).filter(move |corner| corner & !wide == 0).map(move |corner| {
            let end = |at: usize| match (operands[at].radius(), self.types[at]) {
                (Some(radius), Scalar::Float(format)) if radius > 0.0 => {
                    let offset = if corner >> at & 1 == 1 { radius } else { -radius };
                    Some(Bits::from_f64(centers[at] + offset, format))
                }
                _ => operands[at].bits.clone(),
            };
            let ends: SmallVec<[_; 3]> = (0..operands.len()).map(end).collect();
            eval(self.op, self.flags, &ends, self.types, self.result).bits()
        })
    }
}

impl Tolerance {
    /// How many roundings a step of an accumulation counts for: twice those of both runs.
    pub const ORDERS: f64 = 4.0;

    pub fn of(format: FloatFormat) -> Tolerance {
        let (margin, range) = match format {
            FloatFormat::F16 => (16.0, 7),
            FloatFormat::BF16 => (8.0, 31),
            FloatFormat::F32 => (256.0, 31),
            FloatFormat::F64 => (65536.0, 255),
            FloatFormat::Small(_) => (0.0, 0),
        };
        let unit = 0.5f64.powi(format.precision() as i32);
        let spread = if format == FloatFormat::F16 { 2 * range } else { 4 * range } as u32;
        Tolerance { unit, margin, moderate: 2f64.powi(-range)..2f64.powi(range), spread }
    }

    /// By how much an op's own error grows. The margin of an `f32` then is one unit of a `bf16`.
    pub fn coarseness(flags: Flags) -> f64 {
        if flags.contains(Flags::COARSE) { 512.0 } else { 1.0 }
    }

    /// The error that one step of an accumulation may add. Two orders of n terms differ by at most
    /// 2n roundings of each. A term pays for the steps before it, and the sum for those after.
    fn of_accumulation(&self, sum: f64, term: f64, roundings: u32) -> f64 {
        let own = 2.0 * term.abs() * (self.margin + f64::from(roundings));
        (own + sum.abs()) * Tolerance::ORDERS * self.unit
    }
}

/// How far an op that may be reassociated or fused can move a result. A sum is measured by its
/// terms, because another order may cancel them differently. `None` near overflow or underflow.
fn rounding_error(
    op: Op,
    [a, b, c]: [f64; 3],
    result: f64,
    format: FloatFormat,
    roundings: u32,
) -> Option<f64> {
    let Tolerance { unit, margin, moderate, .. } = Tolerance::of(format);
    let moderate = |x: f64| x == 0.0 || moderate.contains(&x.abs());
    let magnitude = match op {
        Op::AddF | Op::SubF => a.abs() + b.abs(),
        Op::Fma => (a * b).abs() + c.abs(),
        _ => result.abs(),
    };
    let error = magnitude * (margin + f64::from(roundings)) * unit;
    [a, b, c, result].into_iter().all(moderate).then_some(error)
}

/// That of a product of two factors. `None` if another order may overflow or underflow.
fn spread([left, right]: [u32; 2], format: FloatFormat) -> Option<u32> {
    Some(left + right).filter(|&sum| sum <= Tolerance::of(format).spread)
}

/// How many powers of two a number is from one. Zero makes a product zero in any order.
fn exponent(number: f64) -> u32 {
    let biased = (number.abs().to_bits() >> 52) as u32;
    if number.is_normal() { biased.abs_diff(1023) } else { 0 }
}

/// A tolerance far beyond the error of any library or polynomial, which is absolute below one.
/// `None` for the large and the tiny arguments at which approximations clamp or give up.
fn approximation_error(arguments: [f64; 3], result: f64, format: FloatFormat) -> Option<f64> {
    let tolerance = if Scalar::Float(format).width() > 16 { 1.0 / 256.0 } else { 1.0 / 8.0 };
    let moderate = |x: f64| x == 0.0 || (1e-4..=64.0).contains(&x.abs());
    (arguments.into_iter().all(moderate) && result.is_finite())
        .then_some(tolerance * result.abs().max(1.0))
}
