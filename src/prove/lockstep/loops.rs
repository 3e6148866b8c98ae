//! Induction over a pair of loops.

use super::{Goal, Lockstep, SOURCE, State, TARGET};
use crate::{
    ir::{Cond, Expr, Scalar},
    prove::{
        arena::{Guard, Index, Root, Variance},
        facts::Facts,
        normal::{Action, Loop, Place, Step},
        prover::{Attempt, Gap},
    },
    reason::{Equality, Reason},
};

impl Lockstep<'_> {
    /// Pairs the nth iterations of two loops that run equally often.
    pub(super) fn counted_loops(
        &mut self,
        state: &mut State,
        steps: [&Step; 2],
        loops: [&Loop; 2],
    ) -> Attempt {
        let [source, target] = [SOURCE, TARGET].map(|side| self.header(side, loops[side]));
        let origin = &steps[TARGET].origin;
        self.prover.holds(&state.facts, &source.count().equals(target.count())).map_err(|why| {
            Gap::at(Reason::Unproved(Equality::TripCounts), origin).with(why.model)
        })?;
        let (shared, counters) = self.align(&state.facts, &source, &target);
        let pairs = self.pair_on_entry(state, steps)?;
        let mut inner = state.inside(&shared.domain());
        self.forget(&mut inner, steps, &pairs);
        let learned = self.scoped(|this| {
            for (side, counter) in counters.into_iter().enumerate() {
                this.substitutions[side].bind_counter(loops[side].var, counter);
            }
            let bodies = loops.map(|counted| &counted.body[..]);
            this.block(inner, bodies, &Goal { pairs: &pairs, origin })
        })?;
        self.forget(state, steps, &pairs);
        self.keep_invariants(&mut state.facts, &learned, &shared);
        Ok(())
    }

    /// Compares one round of two `while` loops, with the decision to go on as part of the memory.
    pub(super) fn open_loops(&mut self, state: &mut State, steps: [&Step; 2]) -> Attempt {
        let again = self.prover.arena.local(Scalar::BOOL, 0);
        let rounds = steps.map(|step| {
            let Action::While { before, guard, after } = &step.action else {
                unreachable!("it is a while")
            };
            let [stop, go_on] = [0, 1].map(|flag| {
                let place = Place { root: again, subscripts: Vec::new() };
                let value = self.prover.arena.int(flag, Scalar::BOOL);
                step.doing(Action::Store { place, value })
            });
            let then = after.iter().cloned().chain([go_on]).collect();
            let test = step.doing(Action::If { guard: guard.clone(), then, otherwise: vec![stop] });
            before.iter().cloned().chain([test]).collect::<Vec<_>>()
        });
        let mut pairs = self.pair_on_entry(state, steps)?;
        pairs.push([again; 2]);
        let mut inner = state.inside(&true.into());
        self.forget(&mut inner, steps, &pairs);
        let goal = Goal { pairs: &pairs, origin: &steps[TARGET].origin };
        self.scoped(|this| this.block(inner, [&rounds[SOURCE], &rounds[TARGET]], &goal))?;
        self.forget(state, steps, &pairs);
        Ok(())
    }

    /// Whether a loop without a partner can be passed over: it is empty, or it changes nothing and,
    /// if it is the target's, is defined. One that changes nothing and never ends is undefined.
    /// So can an assert that holds.
    pub(super) fn is_idle(&mut self, state: &mut State, side: usize, step: &Step) -> bool {
        if let Action::Assert(guard) = &step.action {
            let guard = self.substitutions[side].guard(&mut self.prover.arena, guard);
            return self.prover.holds(&state.facts, &guard).is_ok();
        }
        let Some(counted) = step.as_loop() else { return false };
        let header = self.header(side, counted);
        if self.prover.implies(&state.facts, &header.is_empty()) {
            return true;
        }
        if step.walk().any(|step| {
            step.writes().is_some() || matches!(step.action, Action::MayStop | Action::Assert(_))
        }) {
            return false;
        }
        let goal = Goal { pairs: &[], origin: &step.origin };
        side == SOURCE
            || self.scoped(|this| {
                this.substitutions[TARGET].bind_counter(counted.var, Expr::leaf(header.var));
                this.block(state.inside(&header.domain()), [&[], &counted.body], &goal).is_ok()
            })
    }

    /// The loop without its body, in the symbols of the run.
    fn header(&mut self, side: usize, counted: &Loop) -> Loop {
        let arena = &mut self.prover.arena;
        let bounds = counted.bounds().map(|bound| self.substitutions[side].index(arena, &bound));
        Loop::new(arena, bounds, |_, _| Vec::new())
    }

    /// One loop that stands for both, and each one's counter in terms of it.
    fn align(&mut self, facts: &Facts, source: &Loop, target: &Loop) -> (Loop, [Index; 2]) {
        if source.step != target.step {
            let bounds = [Expr::constant(0), source.trips(), Expr::constant(1)];
            let shared = Loop::new(&mut self.prover.arena, bounds, |_, _| Vec::new());
            let counter = |counted: &Loop| {
                counted.lower.clone() + counted.step.clone() * Expr::leaf(shared.var)
            };
            let counters = [counter(source), counter(target)];
            return (shared, counters);
        }
        let (counter, shift) =
            (Expr::leaf(source.var), target.lower.clone() - source.lower.clone());
        let aligned =
            self.prover.implies(&facts.with(&!source.is_empty()), &shift.clone().equals(0));
        (source.clone(), [counter.clone(), if aligned { counter } else { counter + shift }])
    }

    /// The base of the induction.
    fn pair_on_entry(&mut self, state: &State, steps: [&Step; 2]) -> Attempt<Vec<[Root; 2]>> {
        let origin = &steps[TARGET].origin;
        let pairs = self.pair_roots(steps, |this, roots| this.agree(state, roots, origin).is_ok());
        let mut shared = pairs.iter().filter(|[source, target]| source == target);
        shared.try_for_each(|roots| self.agree(state, *roots, origin))?;
        Ok(pairs)
    }

    /// What each iteration requires of values that the loop does not change holds after it, if it
    /// ran at all. That accounts for an access or a division that the target hoisted.
    fn keep_invariants(&self, facts: &mut Facts, learned: &Facts, counted: &Loop) {
        let arena = &self.prover.arena;
        let ran = self.prover.decide(facts, &counted.is_empty(), false) == Some(false);
        let is_invariant = |leaf| {
            let is_outer = arena.is_induction_variable(leaf) && leaf != counted.var;
            (is_outer || arena.variance(leaf) == Variance::Fixed)
                && (ran || !arena.may_be_poison(leaf))
        };
        let invariants =
            learned.guards().filter(|fact| !facts.state(fact) && fact.all_leaves(is_invariant));
        let invariants: Guard = Cond::all(invariants);
        facts.add(&if ran { invariants } else { Cond::any([counted.is_empty(), invariants]) });
    }
}
