//! What can be said of an op without its operands.

use crate::ir::{Flags, FloatPredicate, MathFunction, Op, Rounding};

impl Flags {
    /// The flags that widen the set of right values. The others make poison.
    pub const LICENSES: Flags = Flags::NSZ
        .union(Flags::REASSOC)
        .union(Flags::ARCP)
        .union(Flags::CONTRACT)
        .union(Flags::AFN)
        .union(Flags::UNORDERED);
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

    /// Whether it can give poison, or trap, without a flag or a poison operand.
    pub fn may_make_poison(self) -> bool {
        use Op::*;
        self.divides()
            || matches!(self, Shl | ShrS | ShrU | FToS | FToU | Math(MathFunction::IPowI))
    }

    /// Whether it is float arithmetic, which chooses the bits of a NaN that it gives.
    pub fn makes_nan(self) -> bool {
        use Op::*;
        matches!(self, AddF | SubF | MulF | DivF | RemF | Sqrt | Fma | Round(_) | ExtF | TruncF(_))
            || matches!(self, MinimumF | MaximumF | MinNumF | MaxNumF)
            || matches!(self, Math(function) if function != MathFunction::IPowI)
    }

    /// Whether it commutes on every machine. Which zero `maxnumf` picks may depend on the order.
    pub fn is_symmetric(self) -> bool {
        self.commutes() && !matches!(self, Op::MinNumF | Op::MaxNumF)
    }
}
