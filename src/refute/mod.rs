//! The search for counterexamples. It knows no dialect, and never says "equivalent".

mod counterexample;
mod explain;
mod guess;
mod input;
mod landmarks;
mod probe;
mod run;
mod search;
mod shrink;
mod trial;
mod witness;

pub use counterexample::{Binding, Counterexample, Script};
pub use input::{Filling, Given, PATTERN_BASE, Writes};
pub use run::{RETURNED_SIZE, Subject, points};

use crate::{
    limits::Deadline,
    problem::{Hint, Problem},
};

/// How much work a search may do. All are counts of steps, so one pair always gives one report.
#[derive(Clone, Copy, Debug)]
pub enum Effort<'a> {
    /// A few tiny inputs, cheap enough to try before every proof.
    Quick,
    /// The inputs at which a proof failed, and small sizes: less work than most questions to Z3.
    Modest { hints: &'a [Hint] },
    /// Every kind of input, starting with those at which a proof failed.
    Thorough { hints: &'a [Hint] },
}

/// Looks for an input on which the source is defined and the target does something else.
pub fn refute(problem: &Problem, effort: Effort, deadline: Deadline) -> Option<Counterexample> {
    let mut bench = trial::Bench::new(*problem, deadline);
    let found = search::search(&mut bench, effort);
    tracing::debug!(found = found.is_some(), steps = bench.spent, "searched");
    let witness = shrink::shrink(&mut bench, found?);
    tracing::debug!(steps = bench.spent, "shrunk");
    Some(explain::explain(&bench, witness))
}
