//! Float ops.
//!
//! Most are computed in `f64` and rounded again. For a sum, a product, a quotient or a root that
//! equals rounding once, since `f64` has over twice the digits of each narrower format.

use super::{Freedom, Outcome, math};
use crate::ir::{Bits, Flags, FloatFormat, MathFunction, Op, Rounding, Scalar};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive};
use rustc_apfloat::{Float, FloatConvert, Round, ieee};
use std::cmp::Ordering;

/// Evaluates `$body` with `$soft` as the soft float type of a format.
macro_rules! with_soft_float {
    ($format:expr, $soft:ident => $body:expr) => {
        with_soft_float!($format, $soft => $body; F16 Half, BF16 BFloat, F32 Single, F64 Double)
    };
    ($format:expr, $soft:ident => $body:expr; $($variant:ident $ty:ident),*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $soft = ieee::$ty;
                $body
            })*
            FloatFormat::Small(_) => unreachable!("a small float has no arithmetic"),
        }
    };
}

pub fn eval(op: Op, flags: Flags, operands: &[&Bits], types: &[Scalar], result: Scalar) -> Outcome {
    // An integer operand reads as one here, which violates no flag.
    let mut values = [1.0; 3];
    for ((value, bits), ty) in values.iter_mut().zip(operands).zip(types) {
        if let Scalar::Float(format) = ty {
            *value = bits.to_f64(*format);
        }
    }
    let violates = |value: f64| {
        flags.contains(Flags::NNAN) && value.is_nan()
            || flags.contains(Flags::NINF) && value.is_infinite()
    };
    if values.into_iter().any(violates) {
        return Outcome::Poison;
    }
    let Scalar::Float(format) = result else { return to_integer(op, values, result) };
    let bits = compute(op, operands, types, values, format);
    let value = widen(bits, format);
    if violates(value) {
        return Outcome::Poison;
    }
    let freedom = freedom(op, flags, values, value);
    // One NaN for all, so that a run is the same on every machine.
    let made_nan = value.is_nan() && op.makes_nan();
    let bits = if made_nan { narrow(f64::NAN, format) } else { bits }.into();
    match freedom.or(made_nan.then_some(Freedom::Payload)) {
        Some(freedom) => Outcome::Free(bits, freedom),
        None => Outcome::Value(bits),
    }
}

pub fn widen(bits: u64, format: FloatFormat) -> f64 {
    match format {
        FloatFormat::F64 => f64::from_bits(bits),
        FloatFormat::F32 => f32::from_bits(bits as u32).into(),
        FloatFormat::BF16 => f32::from_bits((bits as u32) << 16).into(),
        FloatFormat::F16 => {
            let wide: ieee::Double = ieee::Half::from_bits(bits.into()).convert(&mut false).value;
            f64::from_bits(wide.to_bits() as u64)
        }
        FloatFormat::Small(format) => format.widen(bits),
    }
}

pub fn narrow(value: f64, format: FloatFormat) -> u64 {
    match format {
        FloatFormat::F64 => value.to_bits(),
        FloatFormat::F32 => (value as f32).to_bits().into(),
        _ => round_to(value, format, Rounding::NearestEven),
    }
}

fn compute(
    op: Op,
    operands: &[&Bits],
    types: &[Scalar],
    [a, b, _]: [f64; 3],
    format: FloatFormat,
) -> u64 {
    let raw = |position: usize| operands[position].to_u64().expect("a float has at most 64 bits");
    let sign = 1 << (Scalar::Float(format).width() - 1);
    let value = match op {
        Op::NegF => return raw(0) ^ sign,
        Op::AbsF => return raw(0) & !sign,
        Op::CopySign => return raw(0) & !sign | raw(1) & sign,
        Op::TruncF(rounding) if rounding != Rounding::NearestEven => {
            return round_to(a, format, rounding);
        }
        Op::SToF => return from_integer(operands[0].signed(types[0]), format),
        Op::UToF => return from_integer(operands[0].unsigned().into(), format),
        Op::Fma => {
            return with_soft_float!(format, Soft => {
                let [a, b, c] = [0, 1, 2].map(|position| Soft::from_bits(raw(position).into()));
                a.mul_add(b, c).value.to_bits() as u64
            });
        }
        Op::AddF => a + b,
        Op::SubF => a - b,
        Op::MulF => a * b,
        Op::DivF => a / b,
        Op::RemF => a % b,
        Op::Sqrt => a.sqrt(),
        Op::MinimumF | Op::MaximumF if a.is_nan() || b.is_nan() => f64::NAN,
        Op::MinNumF | Op::MaxNumF if a.is_nan() => b,
        Op::MinNumF | Op::MaxNumF if b.is_nan() => a,
        Op::MinimumF | Op::MinNumF => std::cmp::min_by(a, b, f64::total_cmp),
        Op::MaximumF | Op::MaxNumF => std::cmp::max_by(a, b, f64::total_cmp),
        Op::Round(Rounding::NearestEven) => a.round_ties_even(),
        Op::Round(Rounding::NearestAway) => a.round(),
        Op::Round(Rounding::Down) => a.floor(),
        Op::Round(Rounding::Up) => a.ceil(),
        Op::Round(Rounding::TowardZero) => a.trunc(),
        Op::ExtF | Op::TruncF(_) => a,
        Op::Math(MathFunction::FPowI) => math::integer_power(a, &operands[1].signed(types[1])),
        Op::Math(function) => function.approximate(a, b),
        _ => unreachable!("{op:?} gives no float"),
    };
    narrow(value, format)
}

fn freedom(op: Op, flags: Flags, [a, b, _]: [f64; 3], value: f64) -> Option<Freedom> {
    let rounds = matches!(op, Op::AddF | Op::SubF | Op::MulF | Op::DivF | Op::Fma | Op::Sqrt);
    let takes_sign_of_zero = matches!(op, Op::DivF | Op::CopySign) && b == 0.0;
    let opposite_zeros = a == b && a.to_bits() != b.to_bits();
    if matches!(op, Op::Math(_)) || op == Op::Sqrt && flags.contains(Flags::AFN) {
        Some(Freedom::Accuracy)
    } else if rounds && flags.intersects(Flags::REASSOC | Flags::CONTRACT)
        || op == Op::DivF && flags.contains(Flags::ARCP)
    {
        Some(Freedom::Rounding)
    } else if flags.contains(Flags::NSZ) && (value == 0.0 || takes_sign_of_zero)
        || matches!(op, Op::MinNumF | Op::MaxNumF) && opposite_zeros
    {
        Some(Freedom::Sign)
    } else {
        None
    }
}

fn to_integer(op: Op, [a, b, _]: [f64; 3], result: Scalar) -> Outcome {
    if let Op::CmpF(predicate) = op {
        let truth = match a.partial_cmp(&b) {
            Some(Ordering::Less) => predicate.less,
            Some(Ordering::Equal) => predicate.equal,
            Some(Ordering::Greater) => predicate.greater,
            None => predicate.unordered,
        };
        return Outcome::Value(u64::from(truth).into());
    }
    let Some(whole) = BigInt::from_f64(a.trunc()) else { return Outcome::Poison };
    let bits = Bits::wrap_big(&whole, result);
    let kept = if op == Op::FToS { bits.signed(result) } else { bits.unsigned().into() };
    if kept == whole { Outcome::Value(bits) } else { Outcome::Poison }
}

fn from_integer(value: BigInt, format: FloatFormat) -> u64 {
    // Of the bits below the first 100, rounding asks only whether any is set.
    let dropped = value.bits().saturating_sub(100);
    let sticky = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let leading = (value.magnitude() >> dropped).to_i128().expect("100 bits") | i128::from(sticky);
    let leading = if value.is_negative() { -leading } else { leading };
    with_soft_float!(format, Soft => {
        Soft::from_i128(leading).value.scalbn(dropped as i32).to_bits() as u64
    })
}

fn round_to(value: f64, format: FloatFormat, rounding: Rounding) -> u64 {
    if let FloatFormat::Small(format) = format {
        return format.narrow(value, rounding);
    }
    let round = match rounding {
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::NearestAway => Round::NearestTiesToAway,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
        Rounding::TowardZero => Round::TowardZero,
    };
    let wide = ieee::Double::from_bits(value.to_bits().into());
    with_soft_float!(format, Soft => {
        let rounded: Soft = wide.convert_r(round, &mut false).value;
        rounded.to_bits() as u64
    })
}
