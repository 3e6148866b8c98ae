//! Integer ops: the mathematical result, cut to the width.

use super::Outcome;
use crate::ir::{Bits, Flags, IntPredicate, MathFunction, Op, Scalar};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;
use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

/// Evaluates an op that does not trap on these operands.
pub fn eval<N: Number>(
    op: Op,
    flags: Flags,
    operands: [&Bits; 2],
    ty: Scalar,
    result: Scalar,
) -> Outcome {
    let unsigned = || operands.map(N::unsigned);
    let signed = || operands.map(|bits| N::signed(bits, ty));
    let shifts = op.shifts();
    let amount = match operands[1].to_u64() {
        _ if !shifts => 0,
        Some(amount) if amount < ty.width().into() => amount as u32,
        _ => return Outcome::Poison,
    };
    let exact = |[a, b]: [N; 2]| match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a.times(b),
        Op::DivS | Op::DivU => a / b,
        Op::RemS | Op::RemU => a % b,
        Op::CeilDivS | Op::CeilDivU => Integer::div_ceil(&a, &b),
        Op::FloorDivS => Integer::div_floor(&a, &b),
        Op::Mod => a.mod_floor(&b),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << amount,
        Op::ShrS | Op::ShrU => a >> amount,
        Op::MinS | Op::MinU => a.min(b),
        Op::MaxS | Op::MaxU => a.max(b),
        Op::AbsI => a.abs(),
        Op::Ctlz => (u64::from(ty.width()) - operands[0].unsigned().bits()).into(),
        Op::Cttz => operands[0].unsigned().trailing_zeros().unwrap_or(ty.width().into()).into(),
        Op::Ctpop => operands[0].unsigned().count_ones().into(),
        Op::CmpI(predicate) => u64::from(predicate.holds(a.cmp(&b))).into(),
        Op::ExtS | Op::ExtU | Op::Trunc => a,
        _ => unreachable!("{op:?} is not an op on integers"),
    };
    if op == Op::Math(MathFunction::IPowI) {
        return power(operands[0].signed(ty), operands[1].signed(ty), ty);
    }
    let bits = exact(if reads_signed(op) { signed() } else { unsigned() }).wrap(result);
    let has_remainder = || {
        let [a, b] = if reads_signed(op) { signed() } else { unsigned() };
        !a.is_multiple_of(&if shifts { N::one() << amount } else { b })
    };
    let poison = flags.contains(Flags::NSW) && exact(signed()) != N::signed(&bits, result)
        || flags.contains(Flags::NUW) && exact(unsigned()) != N::unsigned(&bits)
        || flags.contains(Flags::EXACT) && has_remainder();
    if poison { Outcome::Poison } else { Outcome::Value(bits) }
}

/// Integers with room for the result of any op: `i128` for operands of up to 64 bits.
pub trait Number:
    Integer
    + Signed
    + From<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn unsigned(bits: &Bits) -> Self;
    fn signed(bits: &Bits, ty: Scalar) -> Self;
    fn wrap(self, ty: Scalar) -> Bits;
    fn times(self, other: Self) -> Self;
}

impl Number for i128 {
    fn unsigned(bits: &Bits) -> i128 {
        bits.to_u64().expect("at most 64 bits").into()
    }

    fn signed(bits: &Bits, ty: Scalar) -> i128 {
        // Only `i0` has no signed reading.
        bits.to_i64(ty).unwrap_or(0).into()
    }

    fn wrap(self, ty: Scalar) -> Bits {
        Bits::wrap(self, ty)
    }

    /// A product of unsigned values that wraps is negative, so it still counts as an overflow.
    fn times(self, other: i128) -> i128 {
        self.wrapping_mul(other)
    }
}

impl Number for BigInt {
    fn unsigned(bits: &Bits) -> BigInt {
        bits.unsigned().into()
    }

    fn signed(bits: &Bits, ty: Scalar) -> BigInt {
        bits.signed(ty)
    }

    fn wrap(self, ty: Scalar) -> Bits {
        Bits::wrap_big(&self, ty)
    }

    fn times(self, other: BigInt) -> BigInt {
        self * other
    }
}

fn reads_signed(op: Op) -> bool {
    use {IntPredicate::*, Op::*};
    op.divides_signed()
        || matches!(op, ShrS | MinS | MaxS | AbsI | ExtS | CmpI(Slt | Sle | Sgt | Sge))
}

/// A negative power is the reciprocal, rounded toward zero.
fn power(base: BigInt, exponent: BigInt, ty: Scalar) -> Outcome {
    match base.bits() {
        0 if exponent.is_negative() => Outcome::Poison,
        2.. if exponent.is_negative() => Outcome::Value(0.into()),
        _ => {
            Outcome::Value(base.modpow(&exponent.abs(), &(BigInt::from(1) << ty.width())).wrap(ty))
        }
    }
}
