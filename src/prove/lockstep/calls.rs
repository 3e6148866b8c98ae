//! Gives the same outcome to opaque steps that are given the same.

use super::{SOURCE, TARGET, memory::Contents};
use crate::{
    ir::{Name, Node, Origin, Term},
    prove::{
        facts::Facts,
        normal::Nature,
        prover::{Attempt, Gap, Prover},
    },
    reason::{Equality, Occasion, Reason},
};
use std::rc::Rc;

pub struct Call {
    pub side: usize,
    pub function: Name,
    pub nature: Nature,
    pub operands: Vec<Term>,
    pub memory: Vec<Rc<Contents>>,
    pub origin: Origin,
}

/// The distinct calls so far.
pub struct Calls {
    known: Vec<Known>,
    /// The [choices](Nature::Choice) that both sides have made, by position.
    matched: Vec<usize>,
    repeats: Repeats,
    has_merged: bool,
    /// How many pairs of loops and branches the runs are in.
    pub depth: usize,
}

/// What the source does when it makes a choice again. It is free to do either.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Merged,
    Apart,
}

struct Known {
    call: Call,
    outcome: Term,
    depth: usize,
    /// Why no call of the other side has been found to be this one.
    alone: Option<Box<Gap>>,
}

impl Calls {
    pub fn new(repeats: Repeats) -> Calls {
        Calls { known: Vec::new(), matched: Vec::new(), repeats, has_merged: false, depth: 0 }
    }

    pub fn has_merged(&self) -> bool {
        self.has_merged
    }

    pub fn mark(&self) -> [usize; 2] {
        [self.known.len(), self.matched.len()]
    }

    pub fn rewind(&mut self, [known, matched]: [usize; 2]) {
        self.known.truncate(known);
        self.matched.truncate(matched);
    }

    /// The outcome of an earlier call that is the same, or else a new variable like `var`.
    pub fn outcome(&mut self, prover: &mut Prover, facts: &Facts, call: Call, var: Term) -> Term {
        let mut alone = Gap::at(call.lacks_counterpart(), &call.origin);
        let (is_choice, count) = (call.nature == Nature::Choice, self.known.len());
        // The latest is the likeliest, but equal choices are paired in their order.
        for at in (0..count).map(|at| if is_choice { at } else { count - 1 - at }) {
            if !self.known[at].call.may_be(&call, prover) || is_choice && !self.may_share(at, &call)
            {
                continue;
            }
            let known = &mut self.known[at];
            let outcome = match (known.call.side, call.side) {
                (SOURCE, TARGET) => known.call.is_refined_by(&call, prover, facts),
                (TARGET, SOURCE) => call.is_refined_by(&known.call, prover, facts),
                _ if known.call.is_same(&call) => {
                    self.has_merged |= is_choice;
                    return known.outcome;
                }
                _ => continue,
            };
            match outcome {
                Ok(()) => {
                    known.alone = None;
                    self.has_merged |= is_choice && self.matched.contains(&at);
                    self.matched.extend(is_choice.then_some(at));
                    return known.outcome;
                }
                Err(gap) => alone = gap,
            }
        }
        let outcome = prover.arena.var_like(var);
        self.known.push(Known { call, outcome, depth: self.depth, alone: Some(alone) });
        outcome
    }

    /// Whether a choice may go as an earlier one did. The target's go as they like, so each needs
    /// one of the source's to itself, and not one that is made once for a whole loop.
    fn may_share(&self, at: usize, call: &Call) -> bool {
        let known = &self.known[at];
        let is_free = known.call.side != call.side && !self.matched.contains(&at);
        match call.side {
            SOURCE => is_free || self.repeats == Repeats::Merged,
            _ => is_free && known.depth == self.depth,
        }
    }

    /// The first call without a counterpart explains a later difference better than that does.
    pub fn blame(&self, gap: Box<Gap>) -> Box<Gap> {
        let first = |side| {
            self.known
                .iter()
                .filter(|known| known.call.side == side)
                .find_map(|known| known.alone.clone())
        };
        first(TARGET).or_else(|| first(SOURCE)).unwrap_or(gap)
    }
}

impl Call {
    fn lacks_counterpart(&self) -> Reason {
        match self.nature {
            Nature::Overlap => Reason::Unproved(Equality::OverlappingStores),
            _ => Reason::NoSemantics(self.origin.op.clone(), Occasion::Unmatched),
        }
    }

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

    fn is_refined_by(&self, target: &Call, prover: &mut Prover, facts: &Facts) -> Attempt {
        for (&source, &operand) in self.operands.iter().zip(&target.operands).rev() {
            prover.refines(facts, source, operand).map_err(|why| {
                let reason = Reason::Unproved(Equality::Operands(target.origin.op.clone()));
                Gap::at(reason, &target.origin).with(why.model)
            })?;
        }
        let mut memories = self.memory.iter().zip(&target.memory);
        memories.try_for_each(|(source, contents)| {
            source.is_refined_by(contents, prover, facts, &target.origin)
        })
    }
}
