//! The prover. It knows no dialect, and never says "not equivalent".

mod arena;
mod dataflow;
mod facts;
mod hints;
mod lockstep;
mod normal;
mod outcome;
mod precondition;
mod prover;
mod rules;
mod strategy;
#[cfg(test)]
mod tests;
pub mod values;

pub use outcome::{Proof, Statistics, Stuck};
pub use precondition::precondition;

use crate::{
    limits::Deadline,
    problem::{Assumptions, Problem, Program},
};
use strategy::Strategy;

/// How much work an attempt may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Only steps that cost less than a run of the interpreter.
    Quick,
    /// Also the dataflow analysis, but no question about values goes to Z3.
    Affine,
    Full,
}

/// Proves that the target refines the source.
pub fn prove(
    problem: &Problem,
    effort: Effort,
    explain: bool,
    deadline: Deadline,
) -> Result<Proof, Stuck> {
    let mut strategy = Strategy::new(problem, &true.into(), deadline)?;
    if strategy.run(effort) { Ok(strategy.proof(explain)) } else { Err(strategy.stuck()) }
}

/// The normal form that the prover sees.
pub fn normalize(program: Program, deadline: Deadline) -> Result<String, Stuck> {
    let problem = Problem { source: program, target: program, assumptions: Assumptions::default() };
    let mut strategy = Strategy::new(&problem, &true.into(), deadline)?;
    strategy.simplify();
    Ok(normal::print(&strategy.prover.arena, &strategy.inputs, &strategy.steps[0], None))
}
