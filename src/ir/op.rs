//! The scalar operations.

use super::MathFunction;

/// A pure function of scalars. The type of its result is kept beside it.
///
/// A poison operand gives a poison result, except in the arm that `Select` does not choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    Add,
    Sub,
    Mul,
    DivS,
    DivU,
    RemS,
    RemU,
    CeilDivS,
    CeilDivU,
    FloorDivS,
    /// The remainder of `FloorDivS`: the `mod` of affine maps.
    Mod,
    And,
    Or,
    Xor,
    Shl,
    ShrS,
    ShrU,
    MinS,
    MinU,
    MaxS,
    MaxU,
    AbsI,
    Ctlz,
    Cttz,
    Ctpop,
    CmpI(IntPredicate),
    Select,
    /// To a strictly wider integer.
    ExtS,
    ExtU,
    /// To a strictly narrower integer.
    Trunc,
    /// To another type of the same width, also between `index` and `i64`.
    Bitcast,
    AddF,
    SubF,
    MulF,
    DivF,
    RemF,
    NegF,
    AbsF,
    CopySign,
    Sqrt,
    Fma,
    MinimumF,
    MaximumF,
    MinNumF,
    MaxNumF,
    /// To an integral value of the same format.
    Round(Rounding),
    CmpF(FloatPredicate),
    ExtF,
    TruncF(Rounding),
    SToF,
    UToF,
    FToS,
    FToU,
    /// A function whose accuracy IEEE 754 leaves open. Proofs do not interpret it.
    Math(MathFunction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IntPredicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

/// The outcomes of a float comparison for which a predicate is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FloatPredicate {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Down,
    Up,
    TowardZero,
}

bitflags::bitflags! {
    /// Promises whose violation is poison, and the licenses of `fastmath`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct Flags: u16 {
        const NSW = 1;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const NNAN = 1 << 3;
        const NINF = 1 << 4;
        const NSZ = 1 << 5;
        const REASSOC = 1 << 6;
        const ARCP = 1 << 7;
        const CONTRACT = 1 << 8;
        const AFN = 1 << 9;
        /// Part of an op whose lowerings round differently. A proof takes it as it is written, and
        /// a counterexample does not rest on that.
        const UNSETTLED = 1 << 10;
        /// A step of a parallel reduction that may be reordered with its own steps only. Alone it does
        /// not say which those are, so the target can only keep it or drop it.
        const UNORDERED = 1 << 11;
        /// With `UNORDERED`, the one step of an accumulation that starts anew for each result. So
        /// all the runs of this op that feed each other are one reduction, and may be reordered.
        const ACCUMULATES = 1 << 12;
        /// On a `Select` of a true constant, with more than three operands: it is an unknown function
        /// of those others. Its arms are an estimate, which a run takes with its slack.
        const ESTIMATES = 1 << 13;
        /// With `UNSETTLED`, a term of a sum that need only be as accurate as a float of 16 bits.
        const COARSE = 1 << 14;
    }
}
