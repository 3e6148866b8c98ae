//! What every method works with: the terms, and the questions that it can ask about them.

use super::{
    Stuck,
    accumulations::Accumulations,
    arena::{Arena, Guard},
    facts::Facts,
    rules::{Applied, Condition},
    values::{Options, Unproved, Values},
};
use crate::{
    ir::{Bits, Cond, Expr, Interval, Node, Origin, Scalar, Term},
    limits::Deadline,
    reason::Reason,
};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

pub struct Prover {
    pub arena: Arena,
    pub values: Values,
    pub deadline: Deadline,
    /// Whether a question about values may go to Z3. One about a mere guess should not.
    pub thorough: bool,
    pub aliases: Aliases,
    pub floats: Options,
    pub accumulations: Accumulations,
    /// The rules that changed a program, in the order of first use.
    pub rules: IndexSet<&'static str>,
    /// Whether to keep each use of a rule in `applied`.
    pub explain: bool,
    pub applied: Vec<Applied>,
    /// What the gate has proved for the rule that is being tried.
    pub conditions: Vec<Condition>,
}

/// How loads have been told apart from earlier stores. Asking the gate about each is costly, and
/// needless when both programs leave the same cases open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aliases {
    /// By their subscripts alone.
    Plain,
    /// Likewise, and that left some case open.
    Open,
    Solved,
}

/// Where a method failed.
#[derive(Clone, Debug)]
pub struct Gap {
    pub stuck: Stuck,
    /// Values of terms at which it failed.
    pub model: Vec<(Term, Bits)>,
}

pub type Attempt<T = ()> = Result<T, Box<Gap>>;

impl Gap {
    pub fn at(reason: Reason, origin: &Origin) -> Box<Gap> {
        Gap::from(Stuck::new(reason, Some(origin)))
    }

    pub fn from(stuck: Stuck) -> Box<Gap> {
        Box::new(Gap { stuck, model: Vec::new() })
    }

    pub fn with(mut self: Box<Gap>, model: Vec<(Term, Bits)>) -> Box<Gap> {
        self.model = model;
        self
    }
}

impl Prover {
    pub fn new(arena: Arena, floats: Options, deadline: Deadline) -> Prover {
        let (values, aliases) = (Values::new(floats, deadline), Aliases::Plain);
        let (thorough, accumulations, rules, explain, applied, conditions) = Default::default();
        Prover {
            arena,
            values,
            deadline,
            thorough,
            aliases,
            floats,
            accumulations,
            rules,
            explain,
            applied,
            conditions,
        }
    }

    /// Like [`implies`](Self::implies), for a side condition of a rule.
    pub fn gate(&mut self, facts: &Facts, goal: &Guard) -> bool {
        let Some(by) = facts.prove(goal, &self.arena, self.deadline) else { return false };
        let condition = || Condition::Arithmetic { facts: facts.clone(), goal: goal.clone(), by };
        self.conditions.extend(self.explain.then(condition));
        true
    }

    pub fn set_deadline(&mut self, deadline: Deadline) {
        self.deadline = deadline;
        self.values.set_deadline(deadline);
    }

    pub fn in_time(&self) -> Attempt {
        if self.deadline.passed() { Err(Gap::from(Stuck::timeout())) } else { Ok(()) }
    }

    /// Whether the goal certainly follows by integer arithmetic.
    pub fn implies(&self, facts: &Facts, goal: &Guard) -> bool {
        facts.imply(goal, &self.arena, self.deadline)
    }

    /// The truth of a guard, if the facts settle it. Only `solve` lets a solver be asked.
    pub fn decide(&self, facts: &Facts, guard: &Guard, solve: bool) -> Option<bool> {
        let guard = self.arena.settle(guard);
        let cases = [(true, guard.clone()), (false, !guard)];
        let stated = cases.iter().find(|(_, case)| facts.state(case));
        let case =
            stated.or_else(|| cases.iter().find(|(_, case)| solve && self.implies(facts, case)));
        case.map(|(truth, _)| *truth)
    }

    /// Like [`implies`](Self::implies), but it also looks inside the leaves, bit by bit.
    pub fn holds(&mut self, facts: &Facts, goal: &Guard) -> Result<(), Unproved> {
        if self.implies(facts, goal) {
            return Ok(());
        }
        if !self.thorough {
            return Err(Unproved { model: Vec::new() });
        }
        let goal = self.arena.truth(goal);
        let facts = self.as_terms(facts, &[goal]);
        self.values.holds(self.arena.terms(), &facts, goal)
    }

    /// Whether `target` equals `source` wherever the facts hold and `source` is not poison.
    pub fn refines(&mut self, facts: &Facts, source: Term, target: Term) -> Result<(), Unproved> {
        if source == target
            || *self.arena.node(source) == Node::Poison
            || self.values.refines_cheaply(self.arena.terms(), source, target)
            || self.same_integer(facts, source, target)
            || self.has_same_integers(facts, source, target)
        {
            return Ok(());
        }
        if !self.thorough {
            return Err(Unproved { model: Vec::new() });
        }
        let facts = self.as_terms(facts, &[source, target]);
        self.values.refines(self.arena.terms(), &facts, source, target)
    }

    /// Whether two terms apply the same ops, down to integers that are [the same](Self::same_integer).
    /// Masks and subscripts that a lowering has spelled anew are found that way.
    fn has_same_integers(&mut self, facts: &Facts, source: Term, target: Term) -> bool {
        let (mut pending, mut seen) = (vec![[source, target]], FxHashSet::default());
        while let Some(pair @ [a, b]) = pending.pop() {
            if a == b || !seen.insert(pair) {
                continue;
            }
            if self.arena.terms().congruence(pair, false).is_some_and(|it| it.refines) {
                let [left, right] = pair.map(|term| self.arena.node(term).operands());
                pending.extend(left.into_iter().zip(right).map(<[Term; 2]>::from));
            } else if a == source || !self.same_integer(facts, a, b) {
                return false;
            }
        }
        true
    }

    /// Index arithmetic is easier as integers than as bits.
    fn same_integer(&mut self, facts: &Facts, source: Term, target: Term) -> bool {
        if !self.arena.is_narrow(source) {
            return false;
        }
        let [(source, given), (target, needed)] =
            [source, target].map(|term| self.arena.signed_value(term));
        let goal = Cond::all([needed, source.equals(target)]);
        facts.with(&given).imply(&goal, &self.arena, self.deadline.share(0.1))
    }

    /// The facts that bear on `subjects`, with the ranges of the variables.
    fn as_terms(&mut self, facts: &Facts, subjects: &[Term]) -> Vec<Term> {
        let mut terms: Vec<_> = facts.guards().map(|guard| self.arena.truth(&guard)).collect();
        let variables = |arena: &Arena, roots: &[Term]| {
            let mut found = arena.terms().reachable(roots.iter().copied());
            found.retain(|&term| matches!(arena.node(term), Node::Var { .. } | Node::Apply { .. }));
            found
        };
        let mut known: IndexSet<_> = variables(&self.arena, subjects).into_iter().collect();
        let mut relevant = Vec::new();
        while let Some(at) = terms.iter().position(|&fact| {
            variables(&self.arena, &[fact]).iter().any(|variable| known.contains(variable))
        }) {
            known.extend(variables(&self.arena, &[terms[at]]));
            relevant.push(terms.swap_remove(at));
        }
        // Only a contradiction can prove a false claim about constants.
        terms.retain(|&fact| known.is_empty() || self.arena.as_int(fact) == Some(0));
        relevant.extend(terms);
        for variable in known {
            if !self.arena.is_narrow(variable) || self.arena.may_be_poison(variable) {
                continue;
            }
            let range = self.arena.range(&Expr::leaf(variable));
            let ty: Scalar = self.arena.type_of(variable);
            if range != Interval::of(ty) {
                relevant.push(self.arena.truth(&range.holds(&Expr::leaf(variable))));
            }
        }
        relevant
    }
}
