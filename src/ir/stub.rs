//! What a program holds in place of a callee that is not inlined.

/// A callee whose target is known to refine its source, and that frees nothing of its caller's.
#[derive(Clone, Debug, Default)]
pub struct Stub {
    pub results: Vec<Returned>,
    /// `None` if that holds whatever the callee is given.
    pub conditions: Option<Conditions>,
}

/// What the proof of a callee takes its memrefs for, beyond what the proof of any function does.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// The positions of the arguments that overlap no other. The proof covers any other overlap.
    pub unaliased: Vec<usize>,
    /// See [`Function::takes_whole`](super::Function::takes_whole).
    pub takes_whole: bool,
}

/// Which memref a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returned {
    /// The argument at this position.
    Argument(usize),
    /// The whole of a live allocation that the call made, and that is no other result.
    New,
    Unknown,
}
