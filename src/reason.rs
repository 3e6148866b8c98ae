//! Why a check ends in unknown. `report/reason.rs` puts each reason into words.

use crate::{
    ir::{Name, Place},
    limits::Limit,
};

/// What stopped a proof. A [`Name`] is that of an op, unless it is said to be another.
#[derive(Clone, Debug)]
pub enum Reason {
    Timeout,
    Limit(Limit),
    /// An op without semantics, and what makes it matter.
    NoSemantics(Name, Occasion),
    NoCounterpart(Construct),
    Unproved(Equality),
    /// The target may meet this undefined behavior.
    MayBeUndefined(&'static str),
    /// Every run of the source meets undefined behavior.
    NeverDefined {
        op: Name,
        fault: String,
    },
    Unsupported(Feature),
    Changed(Change),
    Attribute(Box<Attribute>, Objection),
    /// There is a proof only for buffers that do not overlap.
    NeedsDistinct,
    UsesUnprovedSymbol,
    /// A private function differs, and no public one shows it.
    PrivateDiffers,
    InvalidIr,
    /// An op in the generic form that this version of MLIR rejects.
    Unread(Name),
    /// The user's lowering failed with this message.
    NotLowered(String),
    NoDump,
    /// A caller differs, if dumps that lack their module belong together.
    NoModule,
    /// A dump leaves out the elements of a constant.
    Elided,
}

/// Why an op without semantics cannot simply equal itself.
#[derive(Clone, Copy, Debug)]
pub enum Occasion {
    Unmatched,
    Changed,
    Terminator,
    Kernel,
}

/// What one program has and the other lacks.
#[derive(Clone, Debug)]
pub enum Construct {
    Branch,
    Loop,
    /// A loop nest or a run of ops at the top of a function.
    Piece,
    /// A loop that is not affine and may not end.
    EndlessLoop,
    /// An op that may not return.
    Exit(Name),
    Effect(Name),
}

/// What the prover set out to show the same on both sides.
#[derive(Clone, Debug)]
pub enum Equality {
    Values,
    Buffers,
    TripCounts,
    Conditions,
    Operands(Name),
    OverlappingStores,
    Frees,
    /// The result of a parallel reduction, in any order.
    ReductionOrder,
}

/// What the prover cannot express.
#[derive(Clone, Debug)]
pub enum Feature {
    /// A tensor or a clone is in use when this op changes or ends its memory.
    SharedMemory(Name),
    /// This op calls buffers distinct that may overlap.
    DistinctPromise(Name),
    IndexWidth(u32),
    ElidedConstants,
    /// This op makes or takes a pointer that is not known to be one to a memref.
    Pointer(Name),
    UnreadableGlobal,
    OpaqueGlobal,
    EscapingConstant,
    UncarriedBuffer,
    CarriedShape,
    BranchShapes,
    PoisonChoice,
    ReachPastView,
    ReachableFree,
    RepackedOverlap,
    ParallelRecursion,
    ParallelAtomics,
    OverlapInRecursion,
    FreedInRecursion,
}

/// A change to a symbol that no proof about a body can cover.
#[derive(Clone, Debug)]
pub enum Change {
    Signature,
    CInterface,
    LostBody,
    GainedBody,
    Gone(Name),
    /// Into an op of this name.
    Moved(Name),
    Op {
        old: Name,
        new: Name,
    },
    Visibility {
        old: String,
        new: String,
    },
    GlobalType,
    InitialValue,
    InitialNan,
    BecameConstant,
    /// That of the global with this name.
    Alignment(Name),
}

/// An attribute of a function, a global or a module.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub place: Place,
    /// The symbol that has it, if that is not the one being checked.
    pub owner: Option<Name>,
}

/// What is wrong with an [`Attribute`].
#[derive(Clone, Copy, Debug)]
pub enum Objection {
    Added,
    Dropped,
    Changed,
    NoSemantics,
    MayNotHold,
    /// The programs differ on an input that the attribute may exclude.
    MayExcuse,
}
