//! What a proof attempt gives back.

use crate::{
    ir::{Name, Origin, TooLong},
    problem::Hint,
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
    /// Names the op, the loop or the limit. It holds no numbers of values, so reports can group it.
    pub reason: String,
    pub at: Option<Origin>,
    pub tried: Vec<&'static str>,
    /// Inputs on which the two programs may differ.
    pub hints: Vec<Hint>,
}

impl From<TooLong> for Stuck {
    fn from(_: TooLong) -> Stuck {
        Stuck::new("the function is too long once its calls are inlined", None)
    }
}

impl Stuck {
    pub fn timeout() -> Stuck {
        Stuck::new("the time limit was reached", None)
    }

    /// For a source of which every run meets undefined behavior.
    pub fn never_defined(fault: &str, at: &Origin) -> Stuck {
        Stuck::new(
            format!("the source is undefined for every input, at '{}': {fault}", at.op),
            Some(at),
        )
    }

    pub fn new(reason: impl Into<String>, at: Option<&Origin>) -> Stuck {
        Stuck { reason: reason.into(), at: at.cloned(), tried: Vec::new(), hints: Vec::new() }
    }
}
