//! The search for counterexamples. It knows no dialect, and never says "equivalent".

mod audit;
mod counterexample;
mod dictionary;
mod explain;
mod guess;
mod input;
mod meter;
mod network;
mod probe;
mod run;
mod search;
mod shrink;
mod trial;
mod witness;

pub use counterexample::{Binding, Counterexample, Script};
pub use input::{Alias, Filling, Given, PATTERN_BASE, Writes};
pub use run::{RETURNED_SIZE, Subject, points};

use crate::{
    ir::Origin,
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

/// The fault that ends a run of the source before it has depended on any input, with its op.
pub fn never_defined(problem: &Problem, deadline: Deadline) -> Option<(String, Origin)> {
    /// It comes before each proof, so it must cost less than one.
    const STEPS: u64 = 2_000;
    let stage = run::Stage::new(*problem, deadline);
    // Only a function without inputs is likely to get far.
    let steps = if stage.slots.is_empty() { 10 * STEPS } else { STEPS };
    let options = run::Options::plain(steps);
    let run = stage.run(&input::Input::any(&stage.slots), None, options);
    let Err(run::Stop::Undefined(fault)) = run.end else { return None };
    let origin = fault.site.map_or(&problem.source.function.origin, |site| &site.statement.origin);
    Some((fault.what, origin.clone()))
}
