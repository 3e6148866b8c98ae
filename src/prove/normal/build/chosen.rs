//! A memref that a branch chose. It stays one of two buffers, and each use of it branches again.

use super::{
    Builder,
    buffers::{Base, Buffer},
};
use crate::{
    ir::{Cond, Term},
    prove::{
        arena::{Guard, Index, Variance},
        facts::Facts,
        normal::{Action, Step},
    },
};
use std::rc::Rc;

/// The most buffers that one memref may be.
const MAX_ARMS: usize = 8;

#[derive(Clone, PartialEq)]
pub struct Chosen {
    pub guard: Guard,
    /// The buffer where it holds, and the other.
    pub arms: [Rc<Buffer>; 2],
}

impl Buffer {
    /// The buffers under all views and choices.
    pub fn bottoms(&self) -> Vec<&Buffer> {
        match &self.bottom().base {
            Base::Chosen(chosen) => chosen.arms.iter().flat_map(|arm| arm.bottoms()).collect(),
            _ => vec![self.bottom()],
        }
    }
}

impl Builder<'_> {
    /// Builds an inner block that runs where the guard holds.
    pub(super) fn arm<T>(
        &mut self,
        guard: Guard,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<Step>, T) {
        let outer = self.scope.block;
        self.nested(|this| {
            this.scope.path.push((outer, guard));
            inner(this)
        })
    }

    /// What holds of a run that gets here from `block`, unless a loop or data lie on the way.
    pub(super) fn path_from(&self, block: usize) -> Option<Guard> {
        let path = &self.scope.path;
        let start = path.iter().position(|(outer, _)| *outer == block);
        let start = start.or((block == self.scope.block).then_some(path.len()))?;
        let guard = Cond::all(path[start..].iter().map(|(_, guard)| guard.clone()));
        guard.all_leaves(|leaf| self.is_timeless(leaf)).then_some(guard)
    }

    /// Whether no run that gets here meets the guard.
    pub(super) fn rules_out(&self, guard: &Guard) -> bool {
        if let Some(holds) = guard.as_constant() {
            return !holds;
        }
        let mut facts = Facts::default();
        self.scope.path.iter().for_each(|(_, taken)| facts.add(taken));
        facts.imply(&!guard.clone(), self.arena, self.deadline)
    }

    /// Does something to whichever buffer was chosen.
    pub(super) fn either(&mut self, chosen: &Chosen, act: &mut dyn FnMut(&mut Self, &Buffer)) {
        let guards = [chosen.guard.clone(), !chosen.guard.clone()];
        if let Some(other) = guards.iter().position(|guard| self.rules_out(guard)) {
            return act(self, &chosen.arms[1 - other]);
        }
        let [then, otherwise] =
            [0, 1].map(|at| self.arm(guards[at].clone(), |this| act(this, &chosen.arms[at])).0);
        self.emit(Action::If { guard: chosen.guard.clone(), then, otherwise });
    }

    /// A term that depends on which buffer was chosen.
    pub(super) fn by_arms(
        &mut self,
        chosen: &Chosen,
        of: &mut dyn FnMut(&mut Self, &Buffer) -> Term,
    ) -> Term {
        let mut terms = Vec::new();
        self.either(chosen, &mut |this, arm| terms.push(of(this, arm)));
        let [then, otherwise] = terms[..] else { return terms[0] };
        let holds = self.arena.truth(&chosen.guard);
        self.arena.select(holds, then, otherwise)
    }

    /// The memref that a branch yields, if both can be named outside it.
    pub(super) fn choose(&self, guard: &Guard, arms: [&Rc<Buffer>; 2]) -> Option<Rc<Buffer>> {
        let count: usize = arms.iter().map(|arm| arm.bottoms().len()).sum();
        let fits = arms[0].sizes == arms[1].sizes && count <= MAX_ARMS;
        let chosen = Chosen { guard: guard.clone(), arms: arms.map(Rc::clone) };
        (fits && arms.iter().all(|arm| self.outlives_its_block(arm)))
            .then(|| arms[0].with_base(Base::Chosen(chosen)))
    }

    /// Moves the allocations that leave an arm out of it. They hold poison until it runs.
    pub(super) fn hoist(&mut self, memref: &Buffer, guard: &Guard, steps: &mut Vec<Step>) {
        for root in memref.bottoms().into_iter().filter_map(Buffer::root) {
            let allocates = |step: &Step| matches!(step.action, Action::Alloc(it) if it == root);
            let Some(position) = steps.iter().position(allocates) else { continue };
            self.steps.push(steps.remove(position));
            let allocation = self.allocations.get_mut(&root).expect("it was allocated");
            allocation.block = self.scope.block;
            allocation.freed = Cond::all([guard.clone(), allocation.freed.clone()]);
            self.heap.restrict(root, guard);
        }
    }

    pub(super) fn outlives_its_block(&self, buffer: &Buffer) -> bool {
        let is_timeless = |expr: &Index| !expr.any(|leaf| !self.is_timeless(leaf));
        buffer.sizes.iter().all(is_timeless)
            && match &buffer.base {
                Base::Root { .. } => true,
                Base::View { source, subscripts, .. } => {
                    subscripts.iter().all(is_timeless) && self.outlives_its_block(source)
                }
                Base::Chosen(chosen) => {
                    chosen.guard.all_leaves(|leaf| self.is_timeless(leaf))
                        && chosen.arms.iter().all(|arm| self.outlives_its_block(arm))
                }
                Base::Handle(_) => false,
            }
    }

    /// Whether a term needs no step to define it, but for the loops round it.
    pub(super) fn is_timeless(&self, term: Term) -> bool {
        self.arena.variance(term) != Variance::Data
    }
}
