//! Copies steps out of their program, with all that they take from it as inputs.

use super::tidy;
use crate::{
    ir::Expr,
    limits::with_stack,
    problem::Side,
    prove::{
        arena::{Arena, Copier, Guard, Root},
        normal::{Action, Step},
    },
};
use rustc_hash::FxHashMap;

pub struct Closure<'a> {
    from: &'a Arena,
    pub copier: Copier<'a>,
    /// The root in the copy that plays the part of each. Any other gets a new local root.
    pub roots: FxHashMap<Root, Root>,
}

impl<'a> Closure<'a> {
    pub fn new(from: &'a Arena) -> Closure<'a> {
        Closure { from, copier: Copier::new(from), roots: FxHashMap::default() }
    }

    /// Turns tidied steps into their copy.
    pub fn rename(&mut self, side: Side, steps: &mut [Step]) {
        for step in steps {
            // A variable is numbered where it is defined, so before all that uses it.
            step.defines().inspect(|&var| _ = self.copier.term(var));
            step.blocks_mut().for_each(|block| with_stack(|| self.rename(side, block)));
            self.action(side, &mut step.action);
        }
    }

    pub fn guard(&mut self, guard: &Guard) -> Guard {
        guard.map(&mut |leaf| Expr::leaf(self.copier.term(leaf)))
    }

    fn action(&mut self, side: Side, action: &mut Action) {
        match action {
            Action::Alloc(root) => self.root(side, root),
            Action::Load { var: term, place } | Action::Store { place, value: term } => {
                self.root(side, &mut place.root);
                place.subscripts.iter_mut().for_each(|at| *at = self.copier.index(at));
                *term = self.copier.term(*term);
            }
            Action::Fill { root, contents } => {
                self.root(side, root);
                *contents = self.copier.term(*contents);
            }
            Action::Opaque { var, operands, roots, .. } => {
                roots.iter_mut().for_each(|root| self.root(side, root));
                operands.iter_mut().chain([var]).for_each(|it| *it = self.copier.term(*it));
            }
            Action::For(counted) => {
                counted.var = self.copier.term(counted.var);
                for bound in [&mut counted.lower, &mut counted.upper, &mut counted.step] {
                    *bound = self.copier.index(bound);
                }
            }
            Action::Require { guard, .. }
            | Action::Assert(guard)
            | Action::If { guard, .. }
            | Action::While { guard, .. } => *guard = self.guard(guard),
            Action::MayStop => {}
        }
    }

    fn root(&mut self, side: Side, root: &mut Root) {
        let (from, arena) = (self.from, &mut self.copier.arena);
        let new = || arena.local(from.info(*root).element, tidy::rank(from, side, *root));
        *root = *self.roots.entry(*root).or_insert_with(new);
    }
}
