//! Gives the same outcome to opaque steps that are given the same.

use super::{SOURCE, TARGET, memory::Contents};
use crate::{
    ir::{Name, Node, Origin, Term},
    prove::{
        facts::Facts,
        prover::{Gap, Prover},
    },
};
use std::rc::Rc;

pub struct Call {
    pub side: usize,
    pub function: Name,
    pub operands: Vec<Term>,
    pub memory: Vec<Rc<Contents>>,
    pub origin: Origin,
}

/// The distinct calls so far.
#[derive(Default)]
pub struct Calls(Vec<Known>);

struct Known {
    call: Call,
    outcome: Term,
    /// Why no call of the other side has been found to be this one.
    alone: Option<Box<Gap>>,
}

impl Calls {
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        self.0.truncate(mark);
    }

    /// The outcome of an earlier call that is the same, or else a new variable like `var`.
    pub fn outcome(&mut self, prover: &mut Prover, facts: &Facts, call: Call, var: Term) -> Term {
        let mut alone = Gap::at(
            format!("'{}' has no semantics, and no counterpart", call.origin.op),
            &call.origin,
        );
        for known in self.0.iter_mut().rev() {
            if !known.call.may_be(&call, prover) {
                continue;
            }
            let outcome = match (known.call.side, call.side) {
                (SOURCE, TARGET) => known.call.is_refined_by(&call, prover, facts),
                (TARGET, SOURCE) => call.is_refined_by(&known.call, prover, facts),
                _ if known.call.is_same(&call) => return known.outcome,
                _ => continue,
            };
            match outcome {
                Ok(()) => {
                    known.alone = None;
                    return known.outcome;
                }
                Err(gap) => alone = gap,
            }
        }
        let outcome = prover.arena.var_like(var);
        self.0.push(Known { call, outcome, alone: Some(alone) });
        outcome
    }

    /// The first call without a counterpart explains a later difference better than that does.
    pub fn blame(&self, gap: Box<Gap>) -> Box<Gap> {
        let first = |side| {
            self.0
                .iter()
                .filter(|known| known.call.side == side)
                .find_map(|known| known.alone.clone())
        };
        first(TARGET).or_else(|| first(SOURCE)).unwrap_or(gap)
    }
}

impl Call {
    /// A cheap test, which tells events apart by their histories.
    fn may_be(&self, other: &Call, prover: &Prover) -> bool {
        let arena = &prover.arena;
        let is_variable = |term: Term| matches!(arena.node(term), Node::Var { .. });
        let may_be_equal = |(&a, &b): (&Term, &Term)| {
            a == b || arena.type_of(a) == arena.type_of(b) && !(is_variable(a) && is_variable(b))
        };
        (self.operands.len(), self.memory.len()) == (other.operands.len(), other.memory.len())
            && self.operands.iter().zip(&other.operands).rev().all(may_be_equal)
            && self.function == other.function
    }

    fn is_same(&self, other: &Call) -> bool {
        self.operands == other.operands
            && self.memory.iter().zip(&other.memory).all(|(a, b)| a.is_same(b))
    }

    fn is_refined_by(
        &self,
        target: &Call,
        prover: &mut Prover,
        facts: &Facts,
    ) -> Result<(), Box<Gap>> {
        for (&source, &operand) in self.operands.iter().zip(&target.operands).rev() {
            prover.refines(facts, source, operand).map_err(|why| {
                let reason =
                    format!("could not show that '{}' gets the same operands", target.origin.op);
                Gap::at(reason, &target.origin).with(why.model)
            })?;
        }
        let mut memories = self.memory.iter().zip(&target.memory);
        memories.try_for_each(|(source, contents)| {
            source.is_refined_by(contents, prover, facts, &target.origin)
        })
    }
}
