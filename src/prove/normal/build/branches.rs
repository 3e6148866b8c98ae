//! Branches.

use super::{Binding, Builder, Built, buffers::Buffer, carried::Slot};
use crate::{
    ir::{Block, Cond, Expr, Scalar, Term, Value},
    prove::{
        arena::{Guard, Index, Root, Variance},
        normal::{Action, Step},
    },
    reason::Feature,
};
use rustc_hash::FxHashMap;

struct Arm {
    steps: Vec<Step>,
    yields: Vec<Binding>,
    versions: FxHashMap<Root, usize>,
}

/// A result of a branch.
enum Merged {
    Known(Binding),
    /// Each arm fills it.
    Slot(Slot),
}

impl<'a> Builder<'a> {
    pub(super) fn branch(&mut self, cond: &Cond, blocks: [&'a Block; 2]) -> Built<Vec<Binding>> {
        let guard = self.guard(cond);
        let guard = self.arena.settle(&guard);
        if let Some(taken) = guard.as_constant() {
            return self.block(blocks[usize::from(!taken)], &[]);
        }
        let versions = self.versions.clone();
        let mut arms = Vec::new();
        let guards = [guard.clone(), !guard.clone()];
        for (block, guard) in blocks.into_iter().zip(&guards) {
            let (steps, yields) = self.arm(guard.clone(), |this| {
                this.scope.nest.clear();
                this.block(block, &[])
            });
            let versions = std::mem::replace(&mut self.versions, versions.clone());
            arms.push(Arm { steps, yields: yields?, versions });
        }
        let results: Vec<_> = (0..blocks[0].yields.len())
            .map(|at| self.merge(&guard, [&arms[0], &arms[1]], at, blocks[0].yields[at]))
            .collect::<Built<_>>()?;
        // A root that either arm updated no longer holds its old version.
        let mut merged = self.versions.clone();
        for (arm, guard) in arms.iter_mut().zip(&guards) {
            for result in &results {
                if let Merged::Known(Binding::Buffer(memref)) = result {
                    self.hoist(memref, guard, &mut arm.steps);
                }
            }
            merged.extend(arm.versions.iter().filter(|(root, v)| versions.get(root) != Some(v)));
            let outer = std::mem::replace(&mut self.versions, arm.versions.clone());
            let (steps, outcome) = self.arm(guard.clone(), |this| {
                results.iter().zip(&arm.yields).try_for_each(|(result, value)| match result {
                    Merged::Slot(slot) => {
                        this.put(std::slice::from_ref(slot), vec![fitted(value, slot)])
                    }
                    Merged::Known(_) => Ok(()),
                })
            });
            outcome?;
            arm.steps.extend(steps);
            self.versions = outer;
        }
        self.versions = merged;
        let otherwise = arms.remove(1).steps;
        self.emit(Action::If { guard, then: arms.remove(0).steps, otherwise });
        let result = |result| match result {
            Merged::Known(binding) => binding,
            Merged::Slot(slot) => self.take(&[slot]).remove(0),
        };
        Ok(results.into_iter().map(result).collect())
    }

    /// The sizes of the tensor that a branch yields. They must have a value outside its arms.
    fn chosen_sizes(&mut self, guard: &Guard, sizes: [&[Index]; 2]) -> Built<Vec<Index>> {
        let chosen = std::iter::zip(sizes[0], sizes[1]);
        let chosen = chosen.map(|(a, b)| Expr::select(guard.clone(), a.clone(), b.clone()));
        let chosen = Vec::from_iter(chosen);
        let is_local =
            |leaf| self.arena.variance(leaf) == Variance::Data || self.arena.may_be_poison(leaf);
        match chosen.iter().any(|size| size.any(is_local)) {
            true => Err(self.stuck(Feature::BranchShapes)),
            false => Ok(chosen),
        }
    }

    fn merge(&mut self, guard: &Guard, arms: [&Arm; 2], at: usize, value: Value) -> Built<Merged> {
        let pure =
            |arm: &&Arm| arm.steps.iter().all(|step| matches!(step.action, Action::Require { .. }));
        let is_flag = |term: &Term| {
            self.arena.type_of(*term) == Scalar::BOOL
                && self.arena.variance(*term) != Variance::Data
        };
        Ok(match (&arms[0].yields[at], &arms[1].yields[at]) {
            (Binding::Scalar(a), Binding::Scalar(b)) if a == b => {
                Merged::Known(Binding::Scalar(*a))
            }
            (Binding::Scalar(a), Binding::Scalar(b))
                if arms.iter().all(pure) || [a, b].into_iter().all(is_flag) =>
            {
                let cond = self.arena.truth(guard);
                Merged::Known(Binding::Scalar(self.arena.select(cond, *a, *b)))
            }
            (Binding::Buffer(a), Binding::Buffer(b)) if a.by_value => {
                let carrier = match a.root() {
                    _ if a.sizes != b.sizes => {
                        let sizes = self.chosen_sizes(guard, [&a.sizes, &b.sizes])?;
                        self.tensor(sizes, a.element)
                    }
                    Some(root) if b.root() == Some(root) => a.clone(),
                    _ => self.tensor(a.sizes.clone(), a.element),
                };
                Merged::Slot(Slot::Tensor(carrier.clone(), carrier.root().expect("both are roots")))
            }
            (Binding::Buffer(a), Binding::Buffer(b)) if a == b => {
                Merged::Known(Binding::Buffer(a.clone()))
            }
            (Binding::Buffer(a), Binding::Buffer(b)) => match self.choose(guard, [a, b]) {
                Some(chosen) => Merged::Known(Binding::Buffer(chosen)),
                None => Merged::Slot(self.cell_for(value)),
            },
            _ => Merged::Slot(self.cell_for(value)),
        })
    }
}

/// What an arm yields, with the sizes of its slot. In that arm they are its own.
fn fitted(value: &Binding, slot: &Slot) -> Binding {
    match (value, slot) {
        (Binding::Buffer(tensor), Slot::Tensor(carrier, _)) if tensor.sizes != carrier.sizes => {
            let sizes = carrier.sizes.clone();
            Binding::Buffer(Buffer { sizes, ..Buffer::clone(tensor) }.into())
        }
        _ => value.clone(),
    }
}
