//! The search for counterexamples. It knows no dialect, and never says "equivalent".

mod audit;
mod counterexample;
mod dictionary;
mod explain;
mod guess;
mod input;
mod meter;
mod network;
mod parting;
mod probe;
mod run;
mod search;
mod shrink;
mod trial;
mod witness;

pub use counterexample::{Binding, Counterexample, Script};
pub use input::{Alias, Filling, Given, PATTERN_BASE, Point, Writes};
pub use probe::Spot;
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
    /// The inputs at which a proof failed, and small sizes: less work than Z3 would have with the pair.
    Modest { hints: &'a [Hint] },
    /// One input at real sizes, for a pair that [needs it](Refuter::needs_long_run).
    LongRun,
    /// Every kind of input, starting with those at which a proof failed.
    Thorough { hints: &'a [Hint] },
}

/// A search for a counterexample, which can be resumed with more effort.
pub struct Refuter<'a> {
    bench: trial::Bench<'a>,
    seen: search::Experience,
}

impl<'a> Refuter<'a> {
    pub fn new(problem: &Problem<'a>, deadline: Deadline) -> Refuter<'a> {
        Refuter { bench: trial::Bench::new(*problem, deadline), seen: Default::default() }
    }

    /// Whether each run so far was too long to end, so that the searches have shown next to nothing.
    pub fn needs_long_run(&self) -> bool {
        self.seen.needs_long_run()
    }

    /// Looks for an input on which the source is defined and the target does something else.
    pub fn refute(&mut self, effort: Effort) -> Option<Counterexample> {
        let Refuter { bench, seen } = self;
        let found = search::search(bench, seen, effort);
        tracing::debug!(found = found.is_some(), steps = bench.spent, "searched");
        let witness = shrink::shrink(bench, found?);
        tracing::debug!(steps = bench.spent, "shrunk");
        Some(explain::explain(bench, witness))
    }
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
