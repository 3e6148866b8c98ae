//! Rewrites steps so that all bounds, guards of branches and subscripts are affine.
//!
//! What is not affine becomes a value. A branch on data becomes selects, and an access at a
//! subscript that depends on data becomes an unknown function of the whole buffer. So a part that
//! both programs share does not stop the proof of the rest.

use super::{space::is_static, uninterpreted::abstract_loop};
use crate::{
    ir::{Atom, Cond, Scalar, Term},
    limits::with_stack,
    prove::{
        arena::{Arena, Guard, HANDLE, Root, Variance},
        normal::{Action, Loop, Step, Substitution, walk},
        prover::Attempt,
    },
};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn prepare(arena: &mut Arena, steps: &[Step]) -> Attempt<Vec<Step>> {
    let changed: FxHashSet<_> = walk(steps).filter_map(Step::writes).collect();
    let mut constants = FxHashMap::default();
    for &root in walk(steps).flat_map(Step::reads) {
        if !arena.is_local(root) && !changed.contains(&root) {
            constants.insert(root, arena.initial_contents(root));
        }
    }
    let steps = Substitution::reading(constants).steps(arena, steps);
    let mut flat = Flattener { arena, path: None, steps: Vec::new() };
    steps.into_iter().try_for_each(|step| flat.step(step))?;
    Ok(flat.steps)
}

struct Flattener<'a> {
    arena: &'a mut Arena,
    /// Whether the enclosing branches on data lead here.
    path: Option<Term>,
    steps: Vec<Step>,
}

impl Flattener<'_> {
    fn step(&mut self, mut step: Step) -> Attempt {
        let mut affine = true;
        step.expressions(&mut |expr| affine &= is_static(self.arena, expr));
        let origin = step.origin.clone();
        let at = |action| Step { action, origin: origin.clone() };
        match step.action {
            Action::If { guard, then, otherwise } if !affine => {
                self.predicated(&guard, then)?;
                self.predicated(&!guard, otherwise)?;
            }
            Action::For(ref counted) if !affine || counted.step.as_constant().is_none() => {
                self.abstracted(&step)?
            }
            Action::For(ref counted) if has_plain_stride(counted) => {
                // isl is much faster without the remainders that a stride needs.
                let (lower, stride) = (counted.lower.clone(), counted.step.clone());
                let unit =
                    Loop::new(self.arena, [0.into(), counted.trips(), 1.into()], |arena, trip| {
                        counted.body_at(arena, lower + trip * stride)
                    });
                self.step(at(unit.into()))?
            }
            Action::While { .. } => self.abstracted(&step)?,
            Action::If { .. } | Action::For(_) => {
                for block in step.blocks_mut() {
                    let outer = std::mem::take(&mut self.steps);
                    with_stack(|| block.drain(..).try_for_each(|inner| self.step(inner)))?;
                    *block = std::mem::replace(&mut self.steps, outer);
                }
                self.steps.push(step);
            }
            Action::Load { var, place } if !affine => {
                let operands = self.arena.indices(&place.subscripts);
                self.steps.push(at(Action::function(var, "load", operands, vec![place.root])));
            }
            Action::Store { place, value } if !affine => {
                let mut operands = self.arena.indices(&place.subscripts);
                operands.push(value);
                self.update(at, "store", operands, place.root);
            }
            Action::Store { place, value } if self.path.is_some() => {
                let var = self.arena.var(self.arena.type_of(value), Variance::Data, true);
                let value = self.if_reached(value, var);
                self.steps.push(at(Action::Load { var, place: place.clone() }));
                self.steps.push(at(Action::Store { place, value }));
            }
            Action::Fill { root, contents } if self.path.is_some() => {
                self.update(at, "fill", vec![contents], root)
            }
            Action::Require { ref mut guard, .. } | Action::Assert(ref mut guard)
                if self.path.is_some() =>
            {
                let (holds, yes) = (self.arena.truth(guard), self.arena.int(1, Scalar::BOOL));
                *guard = Cond::truth(self.if_reached(holds, yes));
                self.steps.push(step);
            }
            // The branch keeps it from counting as certain.
            Action::MayStop if self.path.is_some() => {
                let (then, otherwise) = (vec![step], Vec::new());
                self.steps.push(at(Action::If { guard: true.into(), then, otherwise }));
            }
            _ => self.steps.push(step),
        }
        Ok(())
    }

    fn abstracted(&mut self, step: &Step) -> Attempt {
        abstract_loop(self.arena, step)?.into_iter().try_for_each(|step| self.step(step))
    }

    fn predicated(&mut self, guard: &Guard, steps: Vec<Step>) -> Attempt {
        let (taken, no) = (self.arena.truth(guard), self.arena.int(0, Scalar::BOOL));
        // A select, because an inner guard may be poison where the outer one is false.
        let path = self.if_reached(taken, no);
        let outer = self.path.replace(path);
        with_stack(|| steps.into_iter().try_for_each(|step| self.step(step)))?;
        self.path = outer;
        Ok(())
    }

    fn if_reached(&mut self, then: Term, otherwise: Term) -> Term {
        self.path.map_or(then, |path| self.arena.select(path, then, otherwise))
    }

    /// Replaces the contents of `root` by a function of them, the operands and the path.
    fn update(
        &mut self,
        at: impl Fn(Action) -> Step,
        function: &str,
        mut operands: Vec<Term>,
        root: Root,
    ) {
        let function = if self.path.is_some() { format!("{function} if") } else { function.into() };
        operands.extend(self.path);
        let var = self.arena.var(HANDLE, Variance::Data, false);
        self.steps.push(at(Action::function(var, &function, operands, vec![root])));
        self.steps.push(at(Action::Fill { root, contents: var }));
    }
}

fn has_plain_stride(counted: &Loop) -> bool {
    counted.step != 1.into()
        && counted.lower.terms().iter().all(|(atom, _)| matches!(atom, Atom::Leaf(_)))
}
