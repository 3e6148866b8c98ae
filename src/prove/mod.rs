//! The prover. It knows no dialect, and never says "not equivalent".

mod accumulations;
mod arena;
mod dataflow;
mod facts;
mod hints;
mod lockstep;
mod normal;
mod outcome;
mod pieces;
mod precondition;
mod prover;
mod rules;
mod search;
mod strategy;
#[cfg(test)]
mod tests;
mod vacuous;
pub mod values;

pub use normal::Input;
pub use outcome::{Proof, Rewrite, Statistics, Stuck};
pub use pieces::Picture;
pub use precondition::precondition;
pub use search::{Effort, Search};

use crate::{
    limits::Deadline,
    problem::{Problem, Program},
};

/// The normal form that the prover sees.
pub fn normalize(program: Program, deadline: Deadline) -> Result<String, Stuck> {
    let problem = Problem::new(program, program);
    let (mut strategy, _) = search::whole(&problem, &true.into(), deadline)?;
    strategy.simplify();
    Ok(normal::print(&strategy.prover.arena, &strategy.inputs, &strategy.steps[0], None))
}
