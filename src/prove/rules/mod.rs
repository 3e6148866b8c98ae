//! The dynamic rules, which rewrite loops toward one plain form.
//!
//! A rule guesses a rewrite and then proves it, with the facts in force at that place: arithmetic
//! by the gate, and steps by [`lockstep`]. So a bad guess costs time and never soundness.

mod applied;
mod decide;
mod dependence;
mod fuse;
mod licenses;
mod merge;
mod parallel;
mod reroll;
mod uncoalesce;
mod unroll;
mod unspecialize;
mod untile;

pub use applied::{Applied, Condition};
pub use parallel::{RACE, STORED, sequentialize};
pub use unroll::{Loops, has_few_lanes, unroll};

use super::{
    arena::{Guard, Index},
    facts::Facts,
    lockstep::{self, Start},
    normal::{Action, Step, prune},
    prover::Prover,
};
use crate::{
    ir::{Interval, Scalar},
    limits::with_stack,
    problem::Side,
};
use std::rc::Rc;

/// A rule, by its name in explanations.
pub type Rule = (&'static str, fn(&mut Site) -> Option<Rewrite>);

/// The rules that undo what passes do to loops. Each makes a program simpler, so they terminate.
pub const SIMPLIFY: &[Rule] = &[
    ("decide", decide::decide),
    ("unspecialize", unspecialize::unspecialize),
    ("re-roll", reroll::reroll),
    ("merge", merge::merge),
    ("untile", untile::untile),
    ("uncoalesce", uncoalesce::uncoalesce),
];

pub const FUSE: &[Rule] = &[("fuse", fuse::fuse)];

/// The place at which a rule is tried.
pub struct Site<'a> {
    prover: &'a mut Prover,
    side: Side,
    facts: &'a Facts,
    /// A loop or a branch.
    step: &'a Step,
    /// The step after it, apart from `Require`s.
    next: Option<&'a Step>,
}

pub enum Rewrite {
    /// Replaces the step.
    One(Vec<Step>),
    /// Replaces the step and the next.
    Both(Step),
}

/// Applies the rules wherever they fire, and says whether any did.
pub fn apply(
    prover: &mut Prover,
    rules: &[Rule],
    side: Side,
    facts: &Facts,
    steps: &mut Vec<Step>,
) -> bool {
    let mut rewriter = Rewriter { prover, rules, side, changed: false };
    rewriter.block(facts.clone(), steps);
    let changed = rewriter.changed;
    if changed {
        prune(&prover.arena, steps);
    }
    changed
}

impl Site<'_> {
    fn proves(&mut self, goal: &Guard) -> bool {
        goal.as_constant() == Some(true) || self.prover.gate(self.facts, goal)
    }

    /// Notes a rewrite here for the explanation, with the conditions since the `first`.
    fn note(&mut self, rule: &'static str, first: usize) {
        let (conditions, origin) =
            (self.prover.conditions.split_off(first), self.step.origin.clone());
        let applied = Applied { rule, side: self.side, origin, conditions };
        self.prover.applied.extend(self.prover.explain.then_some(applied));
    }

    /// Whether a counter can hold these bounds of a new loop.
    fn fits(&mut self, bounds: [&Index; 2]) -> bool {
        bounds.into_iter().all(|bound| self.proves(&Interval::of(Scalar::Index).holds(bound)))
    }

    /// Whether `new` may stand for `old` where `guard` holds too. The source may only become more
    /// defined and the target only less, so that a proof of the new pair proves the old.
    fn can_replace(&mut self, guard: &Guard, old: &[Step], new: &[Step]) -> bool {
        let steps = if self.side == Side::Source { [old, new] } else { [new, old] };
        let facts = self.facts.with(guard);
        let holds = lockstep::refines(self.prover, &facts, steps, Start::Anywhere).is_ok();
        self.prover.conditions.extend(holds.then_some(Condition::SameSteps));
        holds
    }
}

struct Rewriter<'a> {
    prover: &'a mut Prover,
    rules: &'a [Rule],
    side: Side,
    changed: bool,
}

impl Rewriter<'_> {
    /// Goes from the inside out, and from the last step to the first: a remainder loop is then
    /// already simple when the loop that it belongs to is tried.
    fn block(&mut self, facts: Facts, steps: &mut Vec<Step>) {
        if steps.iter().all(|step| step.blocks().next().is_none()) {
            return;
        }
        let mut pending = self.descend(Rc::new(facts), std::mem::take(steps));
        while let Some((step, facts)) = pending.pop() {
            let next = steps
                .iter()
                .rposition(|step| !step.is_require())
                .filter(|at| facts.is_some() && (at + 1 == steps.len() || !step.may_hang()));
            let rewrite = facts
                .as_ref()
                .and_then(|facts| self.rewrite(facts, &step, next.map(|at| &steps[at])));
            let new = match rewrite {
                None => {
                    steps.push(step);
                    continue;
                }
                Some(Rewrite::One(new)) => new,
                Some(Rewrite::Both(new)) => {
                    // The loop ends, so what was required after it may be required before it.
                    let taken = steps.split_off(next.expect("the rule used the next step"));
                    taken.into_iter().skip(1).rev().chain([new]).collect()
                }
            };
            pending.extend(self.descend(facts.expect("a rule was tried"), new));
        }
        steps.reverse();
    }

    /// Rewrites inside each step, and gives each loop and branch the facts before it.
    fn descend(
        &mut self,
        mut facts: Rc<Facts>,
        steps: Vec<Step>,
    ) -> Vec<(Step, Option<Rc<Facts>>)> {
        let visit = |mut step: Step| {
            let guards = step.guards();
            for (block, guard) in step.blocks_mut().zip(&guards) {
                with_stack(|| self.block(facts.with(guard), block));
            }
            if let Action::Require { guard, .. } | Action::Assert(guard) = &step.action {
                Rc::make_mut(&mut facts).add(guard);
            }
            (step, (!guards.is_empty()).then(|| facts.clone()))
        };
        steps.into_iter().map(visit).collect()
    }

    fn rewrite(&mut self, facts: &Facts, step: &Step, next: Option<&Step>) -> Option<Rewrite> {
        self.prover.in_time().ok()?;
        let mut site = Site { prover: self.prover, side: self.side, facts, step, next };
        let (name, rewrite) = self.rules.iter().find_map(|(name, rule)| {
            site.prover.conditions.clear();
            Some((*name, rule(&mut site)?))
        })?;
        site.note(name, 0);
        tracing::debug!(rule = name, side = ?self.side, "fired");
        self.prover.rules.insert(name);
        self.changed = true;
        Some(rewrite)
    }
}
