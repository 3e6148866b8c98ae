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
    /// Each dynamic rewrite, if an explanation was asked for.
    pub rewrites: Vec<Rewrite>,
    /// The cheapest forms of the source and the target, if they were asked for.
    pub forms: Option<[String; 2]>,
    /// Defined functions whose calls were left opaque. The proof holds only if each of them is
    /// equivalent too.
    pub relies_on: Vec<Name>,
    pub statistics: Statistics,
}

/// One use of a dynamic rule.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub rule: &'static str,
    /// Where it applied, in the source and in the target.
    pub at: [Option<Origin>; 2],
    /// Each condition that was proved, and what proved it.
    pub grounds: Vec<(String, &'static str)>,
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
    /// The piece that is stuck, in the source and in the target.
    pub pieces: Option<Box<[Option<Origin>; 2]>>,
    /// More effort would not help.
    pub is_hopeless: bool,
    pub tried: Box<[&'static str]>,
    /// Inputs on which the two programs may differ.
    pub hints: Box<[Hint]>,
}

impl Proof {
    /// One that has used nothing yet.
    pub(super) fn empty() -> Proof {
        let (rules, rewrites, forms, relies_on, statistics) = Default::default();
        Proof { rules, rewrites, forms, relies_on, statistics }
    }

    /// Adds the proof of a region, which ends at these pieces.
    pub(super) fn add_region(&mut self, mut region: Proof, at: [Option<Origin>; 2]) {
        region.rules.retain(|rule| !self.rules.contains(rule));
        self.rules.extend(region.rules);
        if let Some(join) = region.rewrites.last_mut() {
            join.at = at;
        }
        self.rewrites.extend(region.rewrites);
        let Statistics { iterations, classes, nodes, z3_queries } = &mut self.statistics;
        *iterations += region.statistics.iterations;
        *classes += region.statistics.classes;
        *nodes += region.statistics.nodes;
        *z3_queries += region.statistics.z3_queries;
    }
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
        let (pieces, is_hopeless, tried, hints) = Default::default();
        Stuck { reason, at: at.cloned(), pieces, is_hopeless, tried, hints }
    }
}
