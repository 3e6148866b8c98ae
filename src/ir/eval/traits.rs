//! What can be said of an op without its operands.

use crate::ir::{Flags, MathFunction, Op};

impl Flags {
    /// The flags that widen the set of right values. The others make poison.
    pub const LICENSES: Flags = Flags::NSZ
        .union(Flags::REASSOC)
        .union(Flags::ARCP)
        .union(Flags::CONTRACT)
        .union(Flags::AFN);
}

impl Op {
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
