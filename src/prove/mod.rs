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
mod vacuous;
pub mod values;

pub use normal::Input;
pub use outcome::{Proof, Statistics, Stuck};
pub use precondition::precondition;

use crate::{
    limits::Deadline,
    problem::{Problem, Program},
};
use strategy::Strategy;

/// How much work an attempt may do. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Only steps that cost less than a run of the interpreter.
    Quick,
    /// Also the dataflow analysis, but no question about values goes to Z3.
    Affine,
    Full,
}

/// A search for a proof that the target refines the source, which can be resumed with more effort.
pub struct Search(Result<Strategy, Stuck>);

impl Search {
    pub fn new(problem: &Problem, deadline: Deadline) -> Search {
        Search(Strategy::for_proof(problem, &true.into(), deadline))
    }

    /// The fault of a source that is undefined for every input, if one is in plain sight.
    pub fn vacuous(&self) -> Option<Stuck> {
        let strategy = self.0.as_ref().ok()?;
        vacuous::vacuous(&strategy.prover.arena, &strategy.facts, &strategy.steps[0])
    }

    pub fn prove(
        &mut self,
        effort: Effort,
        explain: bool,
        deadline: Deadline,
    ) -> Result<Proof, Stuck> {
        let strategy = self.0.as_mut().map_err(|stuck| stuck.clone())?;
        if strategy.run(effort, deadline) {
            Ok(strategy.proof(explain))
        } else {
            Err(strategy.stuck())
        }
    }
}

/// The normal form that the prover sees.
pub fn normalize(program: Program, deadline: Deadline) -> Result<String, Stuck> {
    let problem = Problem::new(program, program);
    let mut strategy = Strategy::new(&problem, &true.into(), deadline)?;
    strategy.simplify();
    Ok(normal::print(&strategy.prover.arena, &strategy.inputs, &strategy.steps[0], None))
}
