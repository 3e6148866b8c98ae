//! The walk down two terms. It keeps its own stack, since a chain can be as long as the program.

use super::{
    Pair, Values,
    samples::Model,
    solve::{Decision, ROUNDS},
    split::Split,
    window::{Reach, Window},
};
use crate::ir::{Node, Term};
use rustc_hash::FxHashMap;

/// After this many inner pairs have failed in the solvers, only the roots are still tried.
const MAX_FAILURES: usize = 12;

/// A difference of so few terms is tried whole before it is cut further.
const SMALL: usize = 24;

pub struct Walk<'a> {
    values: &'a mut Values,
    facts: &'a [Term],
    /// How hard the solvers try.
    round: usize,
    results: FxHashMap<Pair, Status>,
    failures: usize,
    /// Whether more work might prove more.
    ran_out: bool,
    /// An input on which the roots seem to differ.
    model: Model,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Proved {
        uses_facts: bool,
    },
    /// The target refines this term, which has the source's parts wherever those are proved.
    Open(Term),
}

/// A pair that is being proved.
struct Goal {
    pair: Pair,
    /// As in [`Status::Open`].
    target: Term,
    split: Split,
    /// How many of the parts have been visited.
    visited: usize,
    has_cut: bool,
    uses_facts: bool,
}

impl<'a> Walk<'a> {
    /// Proves what needs neither facts nor Z3.
    pub fn prove_cheaply(values: &mut Values, root: Pair) -> bool {
        Walk::new(values, &[]).run(root)
    }

    /// Gives Z3 more work each round, so that a hard part that is not needed holds nothing up.
    pub fn prove(values: &mut Values, facts: &[Term], root: Pair) -> Result<(), Model> {
        let mut walk = Walk::new(values, facts);
        for round in 1..=ROUNDS {
            walk.results.retain(|_, status| matches!(status, Status::Proved { .. }));
            (walk.round, walk.failures, walk.ran_out) = (round, 0, false);
            if walk.run(root) {
                return Ok(());
            }
            let arena = &mut walk.values.arena;
            if let Some(input) = arena.samples.refute(&arena.terms, facts, root, false) {
                return Err(arena.samples.model(
                    &arena.terms,
                    &[facts, &[root.0, root.1]].concat(),
                    input,
                ));
            }
            if !walk.ran_out {
                break;
            }
        }
        Err(walk.model)
    }

    fn new(values: &'a mut Values, facts: &'a [Term]) -> Walk<'a> {
        let (results, model) = Default::default();
        Walk { values, facts, round: 0, results, failures: 0, ran_out: false, model }
    }

    /// Whether the roots are proved.
    fn run(&mut self, root: Pair) -> bool {
        let mut stack = Vec::from_iter(self.enter(root));
        while let Some(goal) = stack.last_mut() {
            if self.values.solver.deadline.passed() {
                return false;
            }
            if let Some(&part) = goal.split.parts.get(goal.visited) {
                goal.visited += 1;
                stack.extend(self.enter(part));
            } else if let Some(status) = self.advance(goal, goal.pair == root) {
                if status == (Status::Proved { uses_facts: false }) {
                    self.values.proved.insert(goal.pair);
                }
                self.results.insert(goal.pair, status);
                stack.pop();
            }
        }
        matches!(self.status(root), Some(Status::Proved { .. }))
    }

    fn status(&self, pair @ (source, target): Pair) -> Option<Status> {
        let is_poison = *self.values.arena.terms.node(source) == Node::Poison;
        if source == target || is_poison || self.values.proved.contains(&pair) {
            return Some(Status::Proved { uses_facts: false });
        }
        self.results.get(&pair).copied()
    }

    fn enter(&mut self, pair @ (source, target): Pair) -> Option<Goal> {
        if self.status(pair).is_some() {
            return None;
        }
        // A pair that is met again below itself is not proved by that.
        self.results.insert(pair, Status::Open(target));
        let arena = &mut self.values.arena;
        if arena.traits(source).shape != arena.traits(target).shape
            && arena.samples.refute(&arena.terms, self.facts, pair, false).is_some()
        {
            return None;
        }
        let split = arena.split(pair);
        Some(Goal { pair, target, split, visited: 0, has_cut: false, uses_facts: false })
    }

    /// Goes on once the parts are visited: to a result, or to more parts.
    fn advance(&mut self, goal: &mut Goal, is_root: bool) -> Option<Status> {
        let (mut images, mut all_proved) = (Vec::new(), true);
        for &part in &goal.split.parts {
            let image = match self.status(part).expect("it was visited") {
                Status::Proved { uses_facts } => {
                    goal.uses_facts |= uses_facts;
                    part.0
                }
                Status::Open(image) => {
                    all_proved = false;
                    goal.uses_facts |= image != part.1 && !self.facts.is_empty();
                    image
                }
            };
            images.push(image);
        }
        if let (Some(rule), true) = (goal.split.rule, all_proved) {
            self.values.solver.used.insert(rule);
            return Some(Status::Proved { uses_facts: goal.uses_facts });
        }
        let (source, target) = goal.pair;
        goal.target = self.values.arena.substitute(goal.target, &goal.split, images);
        if self.failures >= MAX_FAILURES && !is_root {
            return Some(Status::Open(goal.target));
        }
        if !goal.has_cut {
            // Inside one small rewrite, terms that agree on the samples often do so by chance.
            let window = self.window((source, goal.target), Reach::Difference);
            if window.size() <= SMALL && self.decide(&window) {
                return Some(Status::Proved { uses_facts: goal.uses_facts });
            }
            goal.split = self.values.arena.cut_points((source, goal.target));
            (goal.visited, goal.has_cut) = (0, true);
            return None;
        }
        let near = [Reach::Top, Reach::Difference, Reach::Near];
        let mut attempts = Vec::from(near.map(|reach| (goal.target, reach)));
        if is_root && self.round > 0 {
            // A part of the source can be more often poison than the one that it replaced.
            attempts.extend([(goal.target, Reach::Far), (target, Reach::All)]);
        }
        for (target, reach) in attempts {
            let window = self.window((source, target), reach);
            if self.decide(&window) {
                let uses_facts = goal.uses_facts || !window.facts.is_empty();
                return Some(Status::Proved { uses_facts });
            }
        }
        self.failures += 1;
        Some(Status::Open(goal.target))
    }

    fn window(&self, pair: Pair, reach: Reach) -> Window {
        Window::new(&self.values.arena, self.facts, pair, reach)
    }

    /// Whether a window is proved.
    fn decide(&mut self, window: &Window) -> bool {
        match self.values.solver.decide(window, self.round) {
            Decision::Proved => return true,
            Decision::Model(model) if window.reach == Reach::All && !model.is_empty() => {
                self.model = window.outside(&model);
                self.ran_out &= !window.is_exact();
            }
            Decision::Model(_) => {}
            Decision::Unknown => self.ran_out = true,
        }
        false
    }
}
