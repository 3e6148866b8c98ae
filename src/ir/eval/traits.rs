//! What can be said of an op without running it.

use crate::ir::{
    Bits, Flags, FloatPredicate, IntPredicate, MathFunction, Op, Rounding, Scalar, SmallFloat,
};
use num_bigint::BigInt;
use std::cmp::Ordering;

impl Flags {
    /// The flags whose violation is poison.
    pub const PROMISES: Flags =
        Flags::NSW.union(Flags::NUW).union(Flags::EXACT).union(Flags::NNAN).union(Flags::NINF);

    /// The flags that widen the set of right values.
    pub const LICENSES: Flags = Flags::NSZ
        .union(Flags::REASSOC)
        .union(Flags::ARCP)
        .union(Flags::CONTRACT)
        .union(Flags::AFN)
        .union(Flags::UNORDERED);
}

impl IntPredicate {
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Ult | Self::Ule | Self::Ugt | Self::Uge)
    }

    /// Whether it is true of operands that compare in this way.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }
}

impl Op {
    /// Its name in MLIR, without its dialect. A comparison goes by its predicate, after `f` for floats.
    pub fn mnemonic(self) -> String {
        use Op::*;
        let name = match self {
            Add | Sub | Mul | And | Or | Xor | Shl | Trunc | DivS | DivU | RemS | RemU
            | CeilDivS | CeilDivU | FloorDivS | ShrS | ShrU | MinS | MinU | MaxS | MaxU | ExtS
            | ExtU => &format!("{self:?}i"),
            CmpI(predicate) => &format!("{predicate:?}"),
            Math(function) => &format!("{function:?}"),
            CmpF(FloatPredicate { less, equal, greater, unordered }) => {
                let names = match unordered {
                    false => ["false", "olt", "oeq", "ole", "ogt", "one", "oge", "ord"],
                    true => ["uno", "ult", "ueq", "ule", "ugt", "une", "uge", "true"],
                };
                let position =
                    usize::from(less) + 2 * usize::from(equal) + 4 * usize::from(greater);
                &format!("f{}", names[position])
            }
            Round(Rounding::NearestEven) => "roundeven",
            Round(Rounding::NearestAway) => "round",
            Round(Rounding::Down) => "floor",
            Round(Rounding::Up) => "ceil",
            Round(Rounding::TowardZero) => "trunc",
            TruncF(Rounding::NearestEven) => "truncf",
            TruncF(rounding) => &format!("truncf_{rounding:?}"),
            SToF => "sitofp",
            UToF => "uitofp",
            FToS => "fptosi",
            FToU => "fptoui",
            _ => &format!("{self:?}"),
        };
        name.to_lowercase()
    }

    /// Whether it is a division. That is undefined if the divisor is zero or poison, and a signed
    /// one also for a dividend that is the minimum or poison when the divisor is -1.
    pub fn divides(self) -> bool {
        self.divides_signed() || matches!(self, Op::DivU | Op::RemU | Op::CeilDivU)
    }

    pub fn divides_signed(self) -> bool {
        matches!(self, Op::DivS | Op::RemS | Op::CeilDivS | Op::FloorDivS | Op::Mod)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Op::Shl | Op::ShrS | Op::ShrU)
    }

    /// Whether it can give poison although no operand is. `right` is the second operand, if known.
    pub fn may_make_poison(self, flags: Flags, right: Option<&Bits>, ty: Scalar) -> bool {
        let is_oversized = |by: &Bits| by.to_u64().is_none_or(|by| by >= ty.width().into());
        flags.intersects(Flags::PROMISES)
            || self.shifts() && right.is_none_or(is_oversized)
            || matches!(self, Op::FToS | Op::FToU | Op::Math(MathFunction::IPowI))
    }

    /// Whether it can be undefined. `right` is the second operand, if known.
    pub fn may_trap(self, right: Option<&Bits>, ty: Scalar) -> bool {
        self.divides()
            && right.is_none_or(|by| super::trap(self, &None, &Some(by.clone()), ty).is_some())
    }

    /// Whether it is float arithmetic, which chooses the bits of a NaN that it gives.
    pub fn makes_nan(self) -> bool {
        use Op::*;
        matches!(self, AddF | SubF | MulF | DivF | RemF | Sqrt | Fma | Round(_) | ExtF | TruncF(_))
            || matches!(self, MinimumF | MaximumF | MinNumF | MaxNumF)
            || matches!(self, Math(function) if function != MathFunction::IPowI)
    }

    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | And | Or | Xor | MinS | MinU | MaxS | MaxU)
            || matches!(self, AddF | MulF | MinimumF | MaximumF | MinNumF | MaxNumF)
            || matches!(self, CmpI(IntPredicate::Eq | IntPredicate::Ne))
    }

    /// Whether it commutes on every machine. Which zero `maxnumf` picks may depend on the order.
    pub fn is_symmetric(self) -> bool {
        self.commutes() && !matches!(self, Op::MinNumF | Op::MaxNumF)
    }

    /// Whether it is associative and commutative, rounding apart.
    pub fn associates(self) -> bool {
        self.is_symmetric() && !matches!(self, Op::CmpI(_))
    }

    /// The operand that leaves the other unchanged, but for the bits of a NaN.
    pub fn identity(self, ty: Scalar) -> Option<Bits> {
        if let Scalar::Float(format) = ty {
            let greatest = ty.small().map_or(f64::INFINITY, SmallFloat::greatest);
            let has_nan = ty.small().is_none_or(SmallFloat::has_nan);
            let value = match self {
                Op::AddF => -0.0,
                Op::MulF => 1.0,
                Op::MinNumF if has_nan => f64::NAN,
                Op::MaxNumF if has_nan => -f64::NAN,
                Op::MinimumF | Op::MinNumF => greatest,
                Op::MaximumF | Op::MaxNumF => -greatest,
                _ => return None,
            };
            return Some(Bits::from_f64(value, format));
        }
        let half = BigInt::from(1) << ty.width().checked_sub(1)?;
        let value = match self {
            Op::Add | Op::Or | Op::Xor | Op::MaxU => 0.into(),
            Op::Mul => 1.into(),
            Op::And | Op::MinU => (-1).into(),
            Op::MinS => half - 1,
            Op::MaxS => half,
            _ => return None,
        };
        Some(Bits::wrap_big(&value, ty))
    }
}
