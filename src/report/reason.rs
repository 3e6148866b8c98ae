//! The words for each verdict, and for each reason for an unknown. They hold no numbers of values,
//! so reports can group them.

use crate::{
    check::Verdict,
    ir::Place,
    limits::{Limit, MAX_MEMORY_GIB, MAX_NESTING, MAX_OPS},
    reason::{Attribute, Change, Construct, Equality, Feature, Objection, Occasion, Reason},
};
use std::fmt;

impl Reason {
    /// With the name that an unread op has in the user's file.
    pub(super) fn as_spelled(&self) -> Reason {
        match self {
            Reason::Unread(op) => Reason::Unread(op.replacen('$', ".", 1).into()),
            _ => self.clone(),
        }
    }

    /// The `reason_kind` of a record. Scripts depend on these, and docs/reports.md lists them.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Reason::Timeout => "timeout",
            Reason::Limit(_) => "limit",
            Reason::NoSemantics(..) => "no-semantics",
            Reason::NoCounterpart(_) => "no-counterpart",
            Reason::Unproved(_) => "unproved",
            Reason::MayBeUndefined(_) => "may-be-undefined",
            Reason::NeverDefined { .. } => "never-defined",
            Reason::Unsupported(_) => "unsupported",
            Reason::Changed(_) => "symbol-changed",
            Reason::Attribute(..) => "attribute",
            Reason::NeedsDistinct => "needs-distinct",
            Reason::UsesUnprovedSymbol => "uses-unproved-symbol",
            Reason::PrivateDiffers => "private-differs",
            Reason::InvalidIr | Reason::Unread(_) => "invalid-ir",
            Reason::NotLowered(_) => "not-lowered",
            Reason::NoDump | Reason::NoModule | Reason::Elided => "no-dump",
        }
    }
}

/// Implements `Display` from a table of patterns, each with its format string.
macro_rules! words {
    ($ty:ty: $($case:pat => $text:literal,)*) => {
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self { $($case => write!(f, $text),)* }
            }
        }
    };
}

words! { Verdict:
    Self::Equivalent => "equivalent",
    Self::Unknown => "unknown",
    Self::NotEquivalent => "not equivalent",
    Self::Error => "error",
}

words! { Reason:
    Self::Timeout => "the time limit was reached",
    Self::Limit(limit) => "{limit}",
    Self::NoSemantics(op, Occasion::Unmatched) => "'{op}' has no semantics in hec, and was not matched on the other side",
    Self::NoSemantics(op, Occasion::Changed) => "'{op}' has no semantics in hec, and it changed",
    Self::NoSemantics(op, Occasion::Terminator) => "'{op}' is a terminator that has no semantics in hec",
    Self::NoSemantics(op, Occasion::Kernel) => "this '{op}' leaves its kernel without semantics in hec",
    Self::NoCounterpart(construct) => "{construct}",
    Self::Unproved(equality) => "{equality}",
    Self::MayBeUndefined(fault) => "could not rule out {fault}",
    Self::NeverDefined { op, fault } =>
        "the source is undefined for every input, at '{op}': {fault}",
    Self::Unsupported(feature) => "{feature}",
    Self::Changed(change) => "{change}",
    Self::Attribute(it, Objection::Added) => "{it} was added",
    Self::Attribute(it, Objection::Dropped) => "{it} was dropped",
    Self::Attribute(it, Objection::Changed) => "{it} changed",
    Self::Attribute(it, Objection::NoSemantics) => "{it} has no semantics",
    Self::Attribute(it, Objection::MayNotHold) => "could not show that {it} still holds",
    Self::Attribute(it, Objection::MayExcuse) => "the two differ, but {it} may allow that",
    Self::NeedsDistinct => "it is proved only if no two buffers overlap",
    Self::UsesUnprovedSymbol => "it uses a symbol that is not proved equivalent for that use",
    Self::PrivateDiffers => "it is private and differs, but no public function shows it",
    Self::InvalidIr => "the IR does not verify",
    Self::Unread(op) => "'{op}' does not verify in MLIR 22, and may be spelled for another version",
    Self::NotLowered(message) => "the pipeline that lowers the function failed: {message}",
    Self::NoDump => "the log has no dump after the pass, which --mlir-print-ir-after-all gives without --mlir-print-ir-after-change",
    Self::NoModule => "a changed function may be wrong for this caller, which --mlir-print-ir-module-scope would show",
    Self::Elided => "the dumps leave out a constant, as --mlir-elide-elementsattrs-if-larger does",
}

words! { Limit:
    Self::Ops => "the function has more than the limit of {MAX_OPS} ops",
    Self::Nesting => "the nesting is deeper than the limit of {MAX_NESTING} levels",
    Self::ControlFlow => "the unstructured control flow is too large",
    Self::Inlining => "the function is too long once its calls are inlined",
    Self::Weight => "a subscript or a bound has a weight past the limit of 128 bits",
    Self::Memory => "the check needs more than the limit of {MAX_MEMORY_GIB} GiB of memory",
    Self::Dataflow => "the dataflow analysis ran out of its budget",
}

words! { Construct:
    Self::Branch => "could not match a branch with one on the other side",
    Self::Loop => "could not match a loop with one on the other side",
    Self::Piece => "could not match a part of the function with one on the other side",
    Self::EndlessLoop => "could not match a loop that is not affine and may not end",
    Self::Exit(op) => "could not match '{op}', which may not return, on the other side",
    Self::Effect(op) => "could not match '{op}' with one that is known to do the same",
}

words! { Equality:
    Self::Values => "could not show that two values are equal",
    Self::Buffers => "could not show that two buffers hold the same",
    Self::TripCounts => "could not show that two loops run equally often",
    Self::Conditions => "could not show that two branches go the same way",
    Self::Operands(op) => "could not show that '{op}' gets the same operands",
    Self::OverlappingStores => "could not match the stores to buffers that may overlap",
    Self::Frees => "could not rule out a leak of a buffer that the source frees",
    Self::ReductionOrder => "the result of a parallel reduction may depend on its order",
}

words! { Feature:
    Self::SharedMemory(op) =>
        "a tensor or a clone may be used after '{op}' changes or ends its memory",
    Self::DistinctPromise(op) => "'{op}' promises that buffers are distinct which may overlap",
    Self::IndexWidth(width) => "the data layout gives 'index' {width} bits, and hec knows only 64",
    Self::ElidedConstants => "two elided constants may differ",
    Self::Pointer(op) => "hec cannot follow a pointer at '{op}'",
    Self::UnreadableGlobal => "a global's definition cannot be read",
    Self::OpaqueGlobal => "a global has no semantics",
    Self::EscapingConstant => "a constant buffer escapes from a loop",
    Self::UncarriedBuffer => "a while loop yields a buffer that it does not carry",
    Self::CarriedShape => "the shape of a carried tensor may change",
    Self::BranchShapes => "the branches yield tensors of different shapes",
    Self::PoisonChoice => "the condition of this choice may be poison",
    Self::ReachPastView => "a callee reaches past a buffer that may be a view",
    Self::ReachableFree => "could not show that the caller is done with a buffer that the target frees",
    Self::RepackedOverlap => "an argument whose integers were split or packed may overlap another",
    Self::ParallelRecursion => "a recursive call in a parallel loop may race",
    Self::ParallelAtomics => "a parallel loop may call a function with an atomic op",
    Self::OverlapInRecursion => "a recursive call may be given buffers that overlap",
    Self::FreedInRecursion => "a recursive call may be given a freed buffer",
}

words! { Change:
    Self::Signature => "the signature changed",
    Self::CInterface => "its C interface is missing, or does more than call it",
    Self::LostBody => "the function lost its body",
    Self::Gone(op) => "a public '{op}' is gone",
    Self::Moved(op) => "the function moved into a '{op}', which has no semantics in hec",
    Self::Op { old, new } => "'{old}' became '{new}'",
    Self::Visibility { old, new } => "it was {old} and became {new}",
    Self::GlobalType => "the type of the global changed",
    Self::InitialValue => "the initial value of the global changed",
    Self::InitialNan => "a NaN in the initial value of the global changed",
    Self::GainedBody => "a declaration got a body",
    Self::BecameConstant => "a public global became constant",
    Self::Alignment(global) => "@{global} may have less alignment than what it replaces",
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the attribute '{}'", self.name)?;
        match self.place {
            Place::Symbol => {}
            Place::Argument(position) => write!(f, " of argument {position}")?,
            Place::Result(position) => write!(f, " of result {position}")?,
        }
        self.owner.iter().try_for_each(|owner| write!(f, " of @{owner}"))
    }
}
