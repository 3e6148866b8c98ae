//! The search for counterexamples. It knows no dialect, and never says "equivalent".

mod counterexample;

pub use counterexample::{Binding, Cell, Counterexample, Note};

use crate::{
    limits::Deadline,
    problem::{Hint, Problem},
};

/// How much work a search may do. Both are counts of steps, so one pair always gives one report.
#[derive(Clone, Copy, Debug)]
pub enum Effort<'a> {
    /// A few tiny inputs, cheap enough to try before every proof.
    Quick,
    /// Every kind of input, starting with those at which a proof failed.
    Thorough { hints: &'a [Hint] },
}

/// Looks for an input on which the source is defined and the target does something else.
pub fn refute(_problem: &Problem, _effort: Effort, _deadline: Deadline) -> Option<Counterexample> {
    None
}
