//! Proves two programs with the same control flow, by running them side by side on symbols.
//!
//! Between loops and branches the order of steps is free, because only the resulting memory is
//! compared. A pair of loops is proved by induction: what they write agrees on entry, and agrees
//! again after one iteration from any common state. Giving both sides the same state is sound
//! although the target only refines the source, since no step gains from more poison.

mod branches;
mod calls;
mod loops;
mod memory;
mod quotients;

use super::{
    arena::{Guard, HANDLE, Index, Root},
    facts::Facts,
    normal::{Action, Place, Step, Substitution, written},
    prover::{Aliases, Attempt, Gap, Prover},
};
use crate::{
    ir::{Node, Origin, Term},
    limits::with_stack,
    reason::{Construct, Equality, Reason},
};
use calls::{Calls, Repeats};
use itertools::Itertools;
use memory::Contents;
use quotients::Quotients;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const SOURCE: usize = 0;
const TARGET: usize = 1;

/// What memory holds when the two runs start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The function's input, which has no poison.
    Function,
    Anywhere,
}

/// Proves that the second list of steps refines the first wherever the facts hold.
pub fn refines(prover: &mut Prover, facts: &Facts, steps: [&[Step]; 2], start: Start) -> Attempt {
    prover.aliases = Aliases::Plain;
    let mut calls = Calls::new(Repeats::Merged);
    let mut outcome = run(prover, facts, steps, start, &mut calls);
    if outcome.is_err() && calls.has_merged() {
        calls = Calls::new(Repeats::Apart);
        outcome = run(prover, facts, steps, start, &mut calls);
    }
    if outcome.is_err() && prover.aliases == Aliases::Open {
        prover.aliases = Aliases::Solved;
        outcome = run(prover, facts, steps, start, &mut Calls::new(Repeats::Merged));
    }
    outcome
}

fn run(
    prover: &mut Prover,
    facts: &Facts,
    steps: [&[Step]; 2],
    start: Start,
    calls: &mut Calls,
) -> Attempt {
    let Some(last) = steps[TARGET].last().or(steps[SOURCE].last()) else { return Ok(()) };
    let observed = steps.into_iter().flat_map(written).unique().map(|root| [root; 2]).collect_vec();
    let mut lockstep = Lockstep {
        prover,
        start,
        initial: FxHashMap::default(),
        substitutions: Default::default(),
        quotients: Quotients::default(),
        calls,
        splits: 0,
    };
    let state = State { memories: Default::default(), facts: facts.clone(), owed: Vec::new() };
    lockstep.block(state, steps, &Goal { pairs: &observed, origin: &last.origin }).map(drop)
}

struct Lockstep<'a> {
    prover: &'a mut Prover,
    start: Start,
    initial: FxHashMap<Root, Term>,
    /// For each side, the symbolic values of its variables.
    substitutions: [Substitution; 2],
    quotients: Quotients,
    calls: &'a mut Calls,
    /// How many case splits were made.
    splits: usize,
}

/// Both runs at one point.
#[derive(Clone)]
struct State {
    memories: [FxHashMap<Root, Rc<Contents>>; 2],
    /// What holds if the source is defined.
    facts: Facts,
    /// The target's obligations. They wait, as the source may reach its own a little later.
    owed: Vec<Obligation>,
}

#[derive(Clone)]
struct Obligation {
    guard: Guard,
    failure: &'static str,
    origin: Origin,
}

/// The roots of the source and the target that must agree at the end of a block.
struct Goal<'a> {
    pairs: &'a [[Root; 2]],
    origin: &'a Origin,
}

/// The steps that one side has left, as a stack of blocks.
#[derive(Clone)]
struct Rest<'s>(Vec<&'s [Step]>);

impl<'s> Rest<'s> {
    fn peek(&mut self) -> Option<&'s Step> {
        while self.0.pop_if(|block| block.is_empty()).is_some() {}
        self.0.last().and_then(|block| block.first())
    }

    fn skip(&mut self) {
        self.peek();
        self.0.last_mut().and_then(|block| block.split_off_first());
    }

    /// Replaces the next step.
    fn enter(&mut self, block: &'s [Step]) {
        self.skip();
        self.0.push(block);
    }
}

impl Lockstep<'_> {
    /// Runs two blocks to their ends, and gives the facts that hold there.
    fn block(&mut self, state: State, steps: [&[Step]; 2], goal: &Goal) -> Attempt<Facts> {
        self.calls.depth += 1;
        let facts = with_stack(|| self.finish(state, steps.map(|block| Rest(vec![block])), goal));
        self.calls.depth -= 1;
        facts
    }

    fn finish(&mut self, mut state: State, mut rest: [Rest; 2], goal: &Goal) -> Attempt<Facts> {
        loop {
            let source = self.advance(&mut state, SOURCE, &mut rest[SOURCE])?;
            let next = [source, self.advance(&mut state, TARGET, &mut rest[TARGET])?];
            if next.iter().flatten().any(|step| step.may_hang()) {
                // What the source requires after a step that may not end is no excuse.
                self.pay(&mut state)?;
            }
            let paired = match next {
                [None, None] => break,
                [Some(source), Some(target)] => self.pair(&mut state, [source, target]),
                [Some(alone), None] | [None, Some(alone)] => Err(unmatched(alone)),
            };
            let Err(gap) = paired else {
                rest.iter_mut().for_each(Rest::skip);
                continue;
            };
            self.prover.in_time()?;
            let branches = |side: &usize| {
                next[*side].is_some_and(|step| matches!(step.action, Action::If { .. }))
            };
            if let Some(side) = [SOURCE, TARGET].into_iter().find(branches) {
                return self.split(state, rest, side, goal, gap);
            }
            let idle = |side: &usize| {
                next[*side].is_some_and(|step| self.is_idle(&mut state, *side, step))
            };
            match [SOURCE, TARGET].into_iter().find(idle) {
                Some(side) => rest[side].skip(),
                // The source is undefined before it gets here.
                None if state.facts.state(&false.into()) => return Ok(state.facts),
                None => return Err(gap),
            }
        }
        self.pay(&mut state)?;
        goal.pairs.iter().try_for_each(|pair| self.agree(&state, *pair, goal.origin))?;
        Ok(state.facts)
    }

    /// Runs two compound steps together. A failure leaves the state as it was.
    fn pair(&mut self, state: &mut State, steps: [&Step; 2]) -> Attempt {
        match (&steps[SOURCE].action, &steps[TARGET].action) {
            _ if !self.prover.accumulations.may_pair(&self.prover.arena, steps) => {
                Err(unmatched(steps[TARGET]))
            }
            (Action::For(source), Action::For(target)) => {
                self.counted_loops(state, steps, [source, target])
            }
            (Action::While { .. }, Action::While { .. }) => self.open_loops(state, steps),
            (Action::If { .. }, Action::If { .. }) => self.branches(state, steps),
            (Action::MayStop, Action::MayStop) => self.same_history(state, &steps[TARGET].origin),
            (Action::Assert(source), Action::Assert(target)) => {
                self.asserts(state, [source, target], &steps[TARGET].origin)
            }
            (Action::MayStop | Action::Assert(_), _) => Err(unmatched(steps[SOURCE])),
            _ => Err(unmatched(steps[TARGET])),
        }
    }

    fn same_history(&mut self, state: &State, origin: &Origin) -> Attempt {
        let world = self.prover.arena.world();
        self.agree(state, [world; 2], origin)
    }

    /// Both runs stop here with the same history, or both go on.
    fn asserts(&mut self, state: &mut State, guards: [&Guard; 2], origin: &Origin) -> Attempt {
        self.same_history(state, origin)?;
        let arena = &mut self.prover.arena;
        let guards =
            [SOURCE, TARGET].map(|side| self.substitutions[side].guard(arena, guards[side]));
        let [source, target] = guards.each_ref().map(|guard| arena.truth(guard));
        self.prover.refines(&state.facts, source, target).map_err(|why| {
            Gap::at(Reason::Unproved(Equality::Operands(origin.op.clone())), origin).with(why.model)
        })?;
        guards.iter().for_each(|guard| state.facts.add(guard));
        Ok(())
    }

    /// Runs one side up to its next loop, undecided branch or place to stop.
    fn advance<'s>(
        &mut self,
        state: &mut State,
        side: usize,
        rest: &mut Rest<'s>,
    ) -> Attempt<Option<&'s Step>> {
        self.quotients.forget_values();
        while let Some(step) = rest.peek() {
            self.prover.in_time()?;
            let (arena, substitution) = (&mut self.prover.arena, &mut self.substitutions[side]);
            match &step.action {
                Action::For(_) | Action::While { .. } | Action::MayStop => return Ok(Some(step)),
                Action::Assert(guard) => {
                    if !state.facts.state(&substitution.guard(arena, guard)) {
                        return Ok(Some(step));
                    }
                }
                Action::If { guard, then, otherwise } => {
                    let guard = substitution.guard(arena, guard);
                    let Some(taken) = self.prover.decide(&state.facts, &guard, false) else {
                        return Ok(Some(step));
                    };
                    rest.enter(if taken { then } else { otherwise });
                    continue;
                }
                Action::Alloc(root) => state.fill(side, *root, arena.add(Node::Poison, HANDLE)),
                Action::Fill { root, contents } => {
                    state.fill(side, *root, substitution.term(arena, *contents))
                }
                Action::Load { var, place } => {
                    let (ty, subscripts) =
                        (arena.type_of(*var), self.subscripts(state, side, place));
                    let contents = self.contents(state, side, place.root);
                    let value = contents.read(self.prover, &state.facts, &subscripts, ty);
                    self.substitutions[side].bind(*var, value);
                }
                Action::Store { place, value } => {
                    let value = substitution.term(arena, *value);
                    let subscripts = self.subscripts(state, side, place);
                    let present = self.contents(state, side, place.root);
                    let contents =
                        state.memories[side].entry(place.root).or_insert_with(|| present.clone());
                    drop(present);
                    Rc::make_mut(contents).write(subscripts, value, &step.origin);
                }
                Action::Opaque { var, function, nature, operands, roots } => {
                    let operands =
                        operands.iter().map(|&it| self.operand(state, side, it)).collect();
                    let memory =
                        roots.iter().map(|&root| self.contents(state, side, root)).collect();
                    let call = calls::Call {
                        side,
                        function: function.clone(),
                        nature: *nature,
                        operands,
                        memory,
                        origin: step.origin.clone(),
                    };
                    let outcome = self.calls.outcome(self.prover, &state.facts, call, *var);
                    self.substitutions[side].bind(*var, outcome);
                }
                Action::Require { guard, failure } => {
                    let mut guard = substitution.guard(arena, guard);
                    if side == TARGET && !state.facts.state(&guard) {
                        let mut settle = |it: &Index| {
                            self.quotients.index(side, it.clone(), &state.facts, self.prover)
                        };
                        guard = guard.map_exprs(&mut settle);
                    }
                    if side == SOURCE {
                        state.facts.add(&guard);
                    } else if !state.facts.state(&guard) {
                        state.owed.push(Obligation { guard, failure, origin: step.origin.clone() });
                    }
                }
            }
            rest.skip();
        }
        Ok(None)
    }

    fn subscripts(&mut self, state: &State, side: usize, place: &Place) -> Vec<Index> {
        let subscripts = self.substitutions[side].place(&mut self.prover.arena, place).subscripts;
        let settle = |at| self.quotients.index(side, at, &state.facts, self.prover);
        subscripts.into_iter().map(settle).collect()
    }

    fn operand(&mut self, state: &State, side: usize, term: Term) -> Term {
        let term = self.substitutions[side].term(&mut self.prover.arena, term);
        self.quotients.term(side, term, &state.facts, self.prover)
    }

    /// Shows that the target has been defined so far.
    fn pay(&mut self, state: &mut State) -> Attempt {
        for Obligation { guard, failure, origin } in std::mem::take(&mut state.owed) {
            self.prover.holds(&state.facts, &guard).map_err(|why| {
                self.calls.blame(Gap::at(Reason::MayBeUndefined(failure), &origin).with(why.model))
            })?;
        }
        Ok(())
    }

    fn agree(&mut self, state: &State, roots: [Root; 2], origin: &Origin) -> Attempt {
        let [source, target] = [SOURCE, TARGET].map(|side| self.contents(state, side, roots[side]));
        source
            .is_refined_by(&target, self.prover, &state.facts, origin)
            .map_err(|gap| self.calls.blame(gap))
    }

    fn contents(&mut self, state: &State, side: usize, root: Root) -> Rc<Contents> {
        state.memories[side].get(&root).cloned().unwrap_or_else(|| {
            let arena = &mut self.prover.arena;
            Contents::new(*self.initial.entry(root).or_insert_with(|| match self.start {
                Start::Function => arena.initial_contents(root),
                Start::Anywhere => arena.unknown_contents(root),
            }))
        })
    }

    /// Guesses which roots play the same part in two steps, given which pairs `fit`. Any guess is
    /// sound, because each pair is then proved.
    fn pair_roots(
        &mut self,
        steps: [&Step; 2],
        mut fit: impl FnMut(&mut Self, [Root; 2]) -> bool,
    ) -> Vec<[Root; 2]> {
        let [mut sources, mut targets] = steps.map(|step| written(std::slice::from_ref(step)));
        let shared = |root: &Root| {
            !self.prover.arena.is_local(*root) || sources.contains(root) && targets.contains(root)
        };
        let written = sources.iter().chain(&targets).copied();
        let mut pairs = written.filter(shared).unique().map(|root| [root; 2]).collect_vec();
        for roots in [&mut sources, &mut targets] {
            roots.retain(|root| !pairs.contains(&[*root; 2]));
        }
        for source in sources {
            let partner = targets.iter().position(|&target| {
                let [a, b] = [source, target].map(|root| self.prover.arena.info(root));
                (a.element, a.rank) == (b.element, b.rank) && fit(self, [source, target])
            });
            pairs.extend(partner.map(|at| [source, targets.remove(at)]));
        }
        pairs
    }

    /// Forgets what two steps write, except that paired roots hold the same.
    fn forget(&mut self, state: &mut State, steps: [&Step; 2], pairs: &[[Root; 2]]) {
        for side in [SOURCE, TARGET] {
            for root in written(std::slice::from_ref(steps[side])) {
                state.fill(side, root, self.prover.arena.unknown_contents(root));
            }
        }
        for &[source, target] in pairs {
            let contents = self.prover.arena.unknown_contents(source);
            state.fill(SOURCE, source, contents);
            state.fill(TARGET, target, contents);
        }
    }

    /// Runs `work`, then forgets the variables that it bound, so that its steps can be run again.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (marks, calls) =
            (self.substitutions.each_ref().map(Substitution::mark), self.calls.mark());
        let result = work(self);
        for (substitution, mark) in self.substitutions.iter_mut().zip(marks) {
            substitution.rewind(mark);
        }
        self.calls.rewind(calls);
        result
    }
}

impl State {
    fn fill(&mut self, side: usize, root: Root, contents: Term) {
        self.memories[side].insert(root, Contents::new(contents));
    }

    /// The state inside a block, where `guard` holds too.
    fn inside(&self, guard: &Guard) -> State {
        State { memories: self.memories.clone(), facts: self.facts.with(guard), owed: Vec::new() }
    }
}

fn unmatched(step: &Step) -> Box<Gap> {
    let is_loop = |step: &Step| matches!(step.action, Action::For(_) | Action::While { .. });
    let construct = match step.action {
        Action::MayStop | Action::Assert(_) => Construct::Exit(step.origin.op.clone()),
        _ if step.walk().any(is_loop) => Construct::Loop,
        _ => Construct::Branch,
    };
    Gap::at(Reason::NoCounterpart(construct), &step.origin)
}
