//! The prover. It knows no dialect, and never says "not equivalent".

mod outcome;
pub mod values;

pub use outcome::{Proof, Statistics, Stuck};

use crate::{
    limits::Deadline,
    problem::{Problem, Program},
};

/// How much work an attempt may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Only steps that cost less than a run of the interpreter.
    Quick,
    Full,
}

/// Proves that the target refines the source.
pub fn prove(
    _problem: &Problem,
    _effort: Effort,
    _explain: bool,
    _deadline: Deadline,
) -> Result<Proof, Stuck> {
    Err(Stuck::new("no method applies", None))
}

/// A condition on the arguments under which the pair is proved, such as `%n >= 1`.
pub fn precondition(_problem: &Problem, _deadline: Deadline) -> Option<String> {
    None
}

/// The normal form that the prover sees.
pub fn normalize(_program: Program, _deadline: Deadline) -> Result<String, Stuck> {
    Err(Stuck::new("no method applies", None))
}
