//! What each scalar op means. The interpreter and the constant folder are both this function, and
//! the tests hold the Z3 encoding and `mlir-runner` to it.

mod float;
mod integer;
mod math;
mod traits;

pub use math::MathFunction;

use super::{Bits, Flags, FloatFormat, Op, Scalar};
use num_bigint::BigInt;

/// What an op gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The only right value.
    Value(Bits),
    /// One of several right values. A counterexample must not rest on the choice.
    Free(Bits, Freedom),
    Poison,
    /// The reason reads like "division by zero".
    Undefined(&'static str),
}

/// What another right value may differ in, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// It is a NaN that arithmetic made, so its sign and its payload are open.
    Payload,
    /// It is a zero, or comes from one, whose sign is open.
    Sign,
    /// `reassoc`, `arcp` or `contract` lets it be computed another way that is equal on the reals.
    Rounding,
    /// It is an approximation of a function.
    Accuracy,
}

/// Applies `op` to operands of the given types, where `None` is poison.
pub fn eval(
    op: Op,
    flags: Flags,
    operands: &[Option<Bits>],
    types: &[Scalar],
    result: Scalar,
) -> Outcome {
    if op.divides()
        && let Some(reason) = trap(op, &operands[0], &operands[1], result)
    {
        return Outcome::Undefined(reason);
    }
    let Some(first) = &operands[0] else { return Outcome::Poison };
    if op == Op::Select {
        let arm = if first.to_u64() == Some(1) { &operands[1] } else { &operands[2] };
        return arm.clone().map_or(Outcome::Poison, Outcome::Value);
    }
    // An op with fewer than three operands ignores the repeats.
    let operand = |position: usize| operands.get(position).map_or(Some(first), Option::as_ref);
    let (Some(second), Some(third)) = (operand(1), operand(2)) else { return Outcome::Poison };
    let ty = types[0];
    if op == Op::Bitcast {
        Outcome::Value(first.clone())
    } else if ty.is_float() || result.is_float() {
        float::eval(op, flags, &[first, second, third][..operands.len()], types, result)
    } else if ty.width() <= 64 {
        integer::eval::<i128>(op, flags, [first, second], ty, result)
    } else {
        integer::eval::<BigInt>(op, flags, [first, second], ty, result)
    }
}

impl Outcome {
    /// A right value, if there is any.
    pub fn bits(self) -> Option<Bits> {
        match self {
            Outcome::Value(bits) | Outcome::Free(bits, _) => Some(bits),
            Outcome::Poison | Outcome::Undefined(_) => None,
        }
    }
}

impl Bits {
    /// The nearest float of a format.
    pub fn from_f64(value: f64, format: FloatFormat) -> Bits {
        float::narrow(value, format).into()
    }

    /// The value of a float. Every format fits exactly, but for the payload of a NaN.
    pub fn to_f64(&self, format: FloatFormat) -> f64 {
        float::widen(self.to_u64().expect("a float has at most 64 bits"), format)
    }

    /// Whether this is a NaN of type `ty`.
    pub fn is_nan(&self, ty: Scalar) -> bool {
        matches!(ty, Scalar::Float(format) if self.to_f64(format).is_nan())
    }
}

fn trap(op: Op, left: &Option<Bits>, right: &Option<Bits>, ty: Scalar) -> Option<&'static str> {
    let Some(divisor) = right else { return Some("division by poison") };
    if divisor.to_u64() == Some(0) {
        return Some("division by zero");
    }
    let is_minimum =
        |bits: &Bits| bits.unsigned().trailing_zeros() == Some((ty.width() - 1).into());
    (op.divides_signed() && *divisor == Bits::wrap(-1, ty) && left.as_ref().is_none_or(is_minimum))
        .then_some("overflow in a signed division")
}
