//! Whether one scalar term refines another.
//!
//! The cheapest step comes first. A walk down both terms splits the question where they have the
//! same structure. Each difference that is left is cut out as a small window, which goes to the
//! e-graph and then to Z3.

mod affine;
mod arena;
pub mod egraph;
mod regroup;
mod rules;
mod samples;
mod solve;
mod split;
#[cfg(test)]
mod tests;
mod walk;
mod window;

use super::Statistics;
use crate::{
    ir::{Bits, Node, Scalar, Term, Terms},
    limits::Deadline,
};
use arena::Arena;
use egraph::{Graph, Limits};
use rustc_hash::FxHashSet;
use solve::Solver;
use walk::Walk;

/// What may be assumed of floats.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Options {
    /// Float sums and products may be regrouped as if they carried `reassoc`.
    pub reassoc: bool,
    /// The sign or the payload of a NaN may be observed, through a bitcast or `copysign`.
    pub nan_bits: bool,
}

/// There is no proof.
#[derive(Clone, Debug, Default)]
pub struct Unproved {
    /// Values of the `Var` and `Apply` terms that seem to break the claim, if any were found.
    pub model: Vec<(Term, Bits)>,
}

/// A prover for the terms of one arena, which may grow between the questions.
pub struct Values {
    arena: Arena,
    solver: Solver,
    /// The pairs that are proved without any fact.
    proved: FxHashSet<Pair>,
}

/// A source term and a target term.
type Pair = (Term, Term);

impl Values {
    pub fn new(options: Options, deadline: Deadline) -> Values {
        let (arena, solver) = (Arena::new(options), Solver::new(options, deadline));
        Values { arena, solver, proved: FxHashSet::default() }
    }

    /// Proves that wherever the `i1` facts are true and `source` is not poison, `target` is not
    /// poison and has a value that `source` may have.
    pub fn refines(
        &mut self,
        terms: &Terms,
        facts: &[Term],
        source: Term,
        target: Term,
    ) -> Result<(), Unproved> {
        if source == target {
            return Ok(());
        }
        let lowered = self.arena.lower(terms, source);
        self.prove(terms, facts, lowered, [source, target])
    }

    /// Proves that wherever the facts are true, the `i1` goal is true and not poison.
    pub fn holds(&mut self, terms: &Terms, facts: &[Term], goal: Term) -> Result<(), Unproved> {
        if facts.contains(&goal) {
            return Ok(());
        }
        let truth = self.arena.int(1, Scalar::BOOL);
        self.prove(terms, facts, truth, [goal, goal])
    }

    /// Like [`refines`](Self::refines), but without facts or Z3. It fails fast.
    pub fn refines_cheaply(&mut self, terms: &Terms, source: Term, target: Term) -> bool {
        if source == target {
            return true;
        }
        let (source, target) = (self.arena.lower(terms, source), self.arena.lower(terms, target));
        self.arena.terms.type_of(source) == self.arena.terms.type_of(target)
            && Walk::prove_cheaply(self, (source, target))
    }

    pub fn set_deadline(&mut self, deadline: Deadline) {
        self.solver.deadline = deadline;
    }

    pub fn statistics(&self) -> Statistics {
        self.solver.statistics
    }

    /// The methods and the static rules that were used, in the order of first use.
    pub fn rules_used(&self) -> Vec<&'static str> {
        self.solver.used.iter().copied().collect()
    }

    /// The cheapest form of each root, as text. `name` is asked for each `Var`.
    pub fn cheapest(
        &self,
        terms: &Terms,
        roots: &[Term],
        name: impl Fn(Term) -> String,
    ) -> Vec<String> {
        let mut graph = Graph::new(terms, roots, self.arena.options.nan_bits);
        graph.saturate(Limits::new(self.solver.deadline.share(0.25)), |_| false);
        let mut forms = terms.clone();
        let roots = graph.extract(&mut forms, roots);
        roots.into_iter().map(|root| egraph::show(&forms, root, &name)).collect()
    }

    /// `source` is lowered already. The last of `roots` is the target.
    fn prove(
        &mut self,
        terms: &Terms,
        facts: &[Term],
        source: Term,
        roots: [Term; 2],
    ) -> Result<(), Unproved> {
        let target = self.arena.lower(terms, roots[1]);
        if self.arena.terms.type_of(source) != self.arena.terms.type_of(target) {
            return Err(Unproved::default());
        }
        let lowered: Vec<Term> = facts.iter().map(|&fact| self.arena.lower(terms, fact)).collect();
        // One hard question leaves time for other ways to the same goal.
        let deadline = self.solver.deadline;
        self.solver.deadline = deadline.share(0.6);
        let result = Walk::prove(self, &lowered, (source, target));
        self.solver.deadline = deadline;
        result.map_err(|model| {
            let asked = if model.is_empty() { &[][..] } else { &[facts, &roots].concat() };
            let inputs = (terms.reachable(asked.iter().copied()).into_iter())
                .filter(|&term| matches!(terms.node(term), Node::Var { .. } | Node::Apply { .. }));
            let value = |term| Some((term, model.get(&self.arena.lower(terms, term))?.clone()));
            Unproved { model: inputs.filter_map(value).collect() }
        })
    }
}
