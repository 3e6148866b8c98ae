//! The bits of a scalar of any width.

use super::Scalar;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::sync::Arc;

/// A bit pattern, zero-extended. Its type is kept beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bits(Repr);

/// Each pattern has one form, so that the derived equality is right.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Repr {
    Narrow(u64),
    Wide(Arc<BigUint>),
}

impl Bits {
    /// The low bits of `value` in two's complement.
    pub fn wrap(value: i128, ty: Scalar) -> Bits {
        match ty.width() {
            0 => Bits::from(0),
            width @ ..=64 => Bits::from(value as u64 & (u64::MAX >> (64 - width))),
            _ => Bits::wrap_big(&value.into(), ty),
        }
    }

    /// The low bits of `value` in two's complement.
    pub fn wrap_big(value: &BigInt, ty: Scalar) -> Bits {
        let mask = (BigInt::from(1) << ty.width()) - 1;
        Bits::from((value & &mask).into_parts().1)
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Repr::Narrow(bits) => Some(bits),
            Repr::Wide(_) => None,
        }
    }

    /// The signed value, for a type of 1 to 64 bits.
    pub fn to_i64(&self, ty: Scalar) -> Option<i64> {
        let spare = 64u32.checked_sub(ty.width())?;
        Some((self.to_u64()?.checked_shl(spare)? as i64) >> spare)
    }

    pub fn unsigned(&self) -> BigUint {
        match &self.0 {
            Repr::Narrow(bits) => (*bits).into(),
            Repr::Wide(bits) => BigUint::clone(bits),
        }
    }

    pub fn signed(&self, ty: Scalar) -> BigInt {
        let value = BigInt::from(self.unsigned());
        let negative = ty.width() > 0 && value.bit(u64::from(ty.width()) - 1);
        value - (BigInt::from(u8::from(negative)) << ty.width())
    }
}

impl From<u64> for Bits {
    fn from(bits: u64) -> Bits {
        Bits(Repr::Narrow(bits))
    }
}

impl From<BigUint> for Bits {
    fn from(bits: BigUint) -> Bits {
        bits.to_u64().map_or_else(|| Bits(Repr::Wide(Arc::new(bits))), Bits::from)
    }
}
