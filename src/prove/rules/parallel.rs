//! Turns parallel loops into sequential ones.
//!
//! In the source that picks one of the orders allowed, which is always sound. In the target it is
//! sound if every order gives the same result: there is no race, and each reduction may be
//! reordered. A race that the dependence query cannot rule out must be the source's race too.

use super::{dependence::may_conflict, licenses::Licenses};
use crate::{
    ir::{Cond, Expr, Scalar},
    limits::with_stack,
    problem::Side,
    prove::{
        Stuck,
        arena::{Arena, HANDLE, Index, Root, Variance},
        facts::Facts,
        normal::{Action, Loop, Step, Substitution, as_events, has_assert, walk, written},
        prover::Prover,
    },
    reason::{Equality, Reason},
};
use std::slice::from_ref;

/// Removes the parallel marks of the source and the target.
pub fn sequentialize(
    prover: &mut Prover,
    facts: &Facts,
    steps: &mut [Vec<Step>; 2],
) -> Result<(), Stuck> {
    let [source, target] = steps;
    if !walk(source).chain(walk(target)).any(is_parallel) {
        return Ok(());
    }
    prover.rules.extend(walk(target).any(is_parallel).then_some("sequentialize"));
    [&mut *source, &mut *target].into_iter().for_each(|it| open_single(&mut prover.arena, it));
    // Another order might meet undefined behavior before the assert that fails in this one.
    if walk(target).any(|step| is_parallel(step) && has_assert(from_ref(step))) {
        [&mut *source, &mut *target].into_iter().for_each(|it| as_events(&mut prover.arena, it));
    }
    let licenses = Licenses::new(&mut prover.arena, prover.floats.reassoc, [source, target]);
    let counters = Some(Vec::new());
    let mut pass =
        Pass { prover, side: Side::Target, examine: true, racy: Vec::new(), licenses, counters };
    if walk(target).any(is_parallel) {
        pass.block(facts.clone(), target)?;
    }
    (pass.side, pass.examine, pass.racy) = (Side::Source, !pass.racy.is_empty(), Vec::new());
    if walk(source).any(is_parallel) {
        pass.block(facts.clone(), source)?;
    }
    Ok(())
}

fn is_parallel(step: &Step) -> bool {
    step.as_loop().is_some_and(|counted| counted.parallel.is_some())
}

/// Replaces each parallel loop of one iteration by its body, unless it has reductions. It has no
/// race and no other order, and the other side may lack it, as a launch lacks an axis of size one.
fn open_single(arena: &mut Arena, steps: &mut Vec<Step>) {
    for mut step in std::mem::take(steps) {
        step.blocks_mut().for_each(|block| with_stack(|| open_single(arena, block)));
        let is_single = |it: &&Loop| {
            it.parallel.as_ref().is_some_and(Vec::is_empty) && it.trips().as_constant() == Some(1)
        };
        match step.as_loop().filter(is_single) {
            Some(counted) => steps.extend(counted.body_at(arena, counted.lower.clone())),
            None => steps.push(step),
        }
    }
}

struct Pass<'a> {
    prover: &'a mut Prover,
    side: Side,
    /// Whether to look for races.
    examine: bool,
    /// The depth of each loop so far that may have a race. They are numbered depth by depth, so an
    /// outer one that only the source has does not shift those inside it.
    racy: Vec<usize>,
    licenses: Licenses,
    /// The counters of the enclosing loops. A `while` has none to tell its rounds apart.
    counters: Option<Vec<Index>>,
}

impl Pass<'_> {
    fn block(&mut self, mut facts: Facts, steps: &mut [Step]) -> Result<(), Stuck> {
        for step in steps {
            let outer = self.counters.clone();
            match &step.action {
                Action::Require { guard, .. } => facts.add(guard),
                Action::For(counted) => {
                    self.counters.iter_mut().for_each(|c| c.push(Expr::leaf(counted.var)))
                }
                Action::While { .. } => self.counters = None,
                _ => {}
            }
            if is_parallel(step) {
                self.parallel_loop(&facts, step)?;
            }
            let guards = step.guards();
            for (block, guard) in step.blocks_mut().zip(guards) {
                with_stack(|| self.block(facts.with(&guard), block))?;
            }
            self.counters = outer;
        }
        Ok(())
    }

    fn parallel_loop(&mut self, facts: &Facts, step: &mut Step) -> Result<(), Stuck> {
        let may_race = self.examine && self.may_race(facts, step);
        let Action::For(counted) = &mut step.action else { unreachable!("it is a loop") };
        let reductions = counted.parallel.take().expect("it is parallel");
        let arena = &mut self.prover.arena;
        let reorderable = self.licenses.grant(arena, &mut counted.body, &reductions);
        if self.side == Side::Target && !reorderable {
            return Err(Stuck::new(Reason::Unproved(Equality::ReductionOrder), Some(&step.origin)));
        }
        match &self.counters {
            Some(counters) if may_race => {
                self.racy.push(counters.len());
                let number = self.racy.iter().filter(|&&depth| depth == counters.len()).count();
                let mut roots = written(&counted.body);
                roots.retain(|root| !reductions.contains(root));
                let claims = Claims { number, counters, roots };
                claims.add(arena, &mut counted.body);
            }
            None if may_race && self.side == Side::Target => {
                return Err(Stuck::new(Reason::MayBeUndefined(RACE), Some(&step.origin)));
            }
            _ => {}
        }
        Ok(())
    }

    fn may_race(&mut self, facts: &Facts, step: &Step) -> bool {
        let twin = Substitution::default().steps(&mut self.prover.arena, from_ref(step));
        let [early, late]: [&Loop; 2] =
            [step, &twin[0]].map(|step| step.as_loop().expect("it is a loop"));
        let order = Expr::leaf(early.var).below(Expr::leaf(late.var));
        let reductions = early.parallel.as_deref().unwrap_or_default();
        may_conflict(self.prover, facts, &order, [from_ref(step), &twin], reductions)
    }
}

pub const RACE: &str = "a race in a parallel loop";
/// The unknown function that puts a stored value into a claim.
pub const STORED: &str = "stored";

/// States each access of a loop as a `Require` of an unknown predicate: "this iteration of the nth
/// racy loop of its depth may read this cell, or write this value to it".
///
/// A proof holds whatever the predicates mean, so let them mean the source's accesses. Then each
/// iteration of the target does no more than one of the source, and has a race only if that does.
struct Claims<'a> {
    number: usize,
    counters: &'a [Index],
    /// The roots that iterations share and write.
    roots: Vec<Root>,
}

impl Claims<'_> {
    fn add(&self, arena: &mut Arena, steps: &mut Vec<Step>) {
        for mut step in std::mem::take(steps) {
            step.blocks_mut().for_each(|block| with_stack(|| self.add(arena, block)));
            let reads = step.reads().iter().map(|root| ("read", *root));
            for (kind, root) in reads.chain(step.writes().map(|root| ("write", root))) {
                let actions = self.claim(arena, &step, kind, root).unwrap_or_default();
                steps.extend(actions.into_iter().map(|action| step.doing(action)));
            }
            steps.push(step);
        }
    }

    fn claim(&self, arena: &mut Arena, step: &Step, kind: &str, root: Root) -> Option<Vec<Action>> {
        let position = self.roots.iter().position(|shared| *shared == root)?;
        let name = if arena.is_local(root) { position.to_string() } else { format!("{root:?}") };
        let is_cell = matches!(step.action, Action::Load { .. } | Action::Store { .. });
        let part = if is_cell { "a cell" } else { "all" };
        let (number, depth) = (self.number, self.counters.len());
        let predicate = format!("loop {number} of depth {depth} may {kind} {part} of {name}");
        let place = self.counters.iter().chain(step.subscripts());
        let mut operands = arena.indices(place);
        let mut actions = Vec::new();
        // Stores of one value are no race, so the value is part of the claim. For the history of
        // events that also holds an iteration to the very same hidden accesses.
        if let Action::Store { value, .. } = step.action {
            let var = arena.var(HANDLE, Variance::Data, false);
            actions.push(Action::function(var, STORED, vec![value], Vec::new()));
            operands.push(var);
        }
        let guard = Cond::truth(arena.apply(&predicate, &operands, Scalar::BOOL, false));
        actions.push(Action::Require { guard, failure: RACE });
        Some(actions)
    }
}
