//! What a proof attempt gives back.

use crate::{
    ir::{Name, Origin, TooLong},
    limits::Limit,
    problem::Hint,
    reason::{Feature, Reason},
};

/// Evidence that the target refines the source. Only the prover can make one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// The methods and rules that were used, in the order of first use.
    pub rules: Vec<&'static str>,
    /// The cheapest forms of the source and the target, if they were asked for.
    pub forms: Option<[String; 2]>,
    /// Defined functions whose calls were left opaque. The proof holds only if each of them is
    /// equivalent too.
    pub relies_on: Vec<Name>,
    pub statistics: Statistics,
}

/// The work done in the e-graph and the solvers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub iterations: usize,
    pub classes: usize,
    pub nodes: usize,
    pub z3_queries: usize,
}

/// Why there is no proof.
#[derive(Clone, Debug)]
pub struct Stuck {
    pub reason: Reason,
    pub at: Option<Origin>,
    pub tried: Box<[&'static str]>,
    /// Inputs on which the two programs may differ.
    pub hints: Box<[Hint]>,
}

impl From<TooLong> for Stuck {
    fn from(too_long: TooLong) -> Stuck {
        match too_long {
            TooLong::ForTheLimit => Stuck::new(Reason::Limit(Limit::Inlining), None),
            TooLong::ForTheTime => Stuck::timeout(),
        }
    }
}

impl Stuck {
    pub fn timeout() -> Stuck {
        Stuck::new(Reason::Timeout, None)
    }

    /// For a source of which every run meets undefined behavior.
    pub fn never_defined(fault: &str, at: &Origin) -> Stuck {
        Stuck::new(Reason::NeverDefined { op: at.op.clone(), fault: fault.into() }, Some(at))
    }

    pub fn unsupported(feature: Feature, at: &Origin) -> Stuck {
        Stuck::new(Reason::Unsupported(feature), Some(at))
    }

    pub fn new(reason: Reason, at: Option<&Origin>) -> Stuck {
        Stuck { reason, at: at.cloned(), tried: Box::default(), hints: Box::default() }
    }
}
