//! Branches: in pairs where both programs have one, and otherwise case by case.

use super::{Goal, Lockstep, Rest, SOURCE, State, TARGET};
use crate::{
    limits::with_stack,
    prove::{
        arena::Guard,
        facts::Facts,
        normal::{Action, Step},
        prover::{Attempt, Gap},
    },
    reason::{Equality, Reason},
};

/// Each case split may double the work.
const MAX_SPLITS: usize = 256;

impl Lockstep<'_> {
    /// Compares the arms of two branches that go the same way.
    pub(super) fn branches(&mut self, state: &mut State, steps: [&Step; 2]) -> Attempt {
        let [(guard, source), (other, target)] =
            [SOURCE, TARGET].map(|side| self.arms(side, steps[side]));
        let origin = &steps[TARGET].origin;
        let cases = [guard.clone(), !guard];
        let swapped = cases[1] == other;
        if !swapped {
            for (case, goal) in cases.iter().zip([other.clone(), !other]) {
                self.prover.holds(&state.facts.with(case), &goal).map_err(|why| {
                    Gap::at(Reason::Unproved(Equality::Conditions), origin).with(why.model)
                })?;
            }
        }
        let pairs = self.pair_roots(steps, |_, _| true);
        for (arm, case) in cases.iter().enumerate() {
            let arms = [source[arm], target[arm ^ usize::from(swapped)]];
            self.scoped(|this| {
                this.block(state.inside(case), arms, &Goal { pairs: &pairs, origin })
            })?;
        }
        self.forget(state, steps, &pairs);
        Ok(())
    }

    /// Proves the rest of both blocks once for each way that the branch next on `side` can go.
    pub(super) fn split(
        &mut self,
        mut state: State,
        mut rest: [Rest; 2],
        side: usize,
        goal: &Goal,
        gap: Box<Gap>,
    ) -> Attempt<Facts> {
        self.splits += 1;
        if self.splits > MAX_SPLITS {
            return Err(gap);
        }
        let (guard, arms) = self.arms(side, rest[side].peek().expect("a branch is next"));
        // As a fact, the guard says that its leaves are not poison. The target must show that.
        if side == TARGET && !guard.all_leaves(|leaf| !self.prover.arena.may_be_poison(leaf)) {
            self.pay(&mut state)?;
        }
        for (case, arm) in [guard.clone(), !guard].into_iter().zip(arms) {
            let facts = state.facts.with(&case);
            if self.prover.implies(&state.facts, &!case) {
                continue;
            }
            let mut rest = rest.clone();
            rest[side].enter(arm);
            self.scoped(|this| {
                with_stack(|| this.finish(State { facts, ..state.clone() }, rest, goal))
            })?;
        }
        Ok(state.facts)
    }

    fn arms<'s>(&mut self, side: usize, step: &'s Step) -> (Guard, [&'s [Step]; 2]) {
        let Action::If { guard, then, otherwise } = &step.action else {
            unreachable!("it is a branch")
        };
        (self.substitutions[side].guard(&mut self.prover.arena, guard), [then, otherwise])
    }
}
