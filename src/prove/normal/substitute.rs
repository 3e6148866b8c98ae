//! Replaces variables in terms and steps.

use super::{Action, Loop, Place, Step};
use crate::{
    ir::{Expr, Node, Term},
    limits::with_stack,
    prove::arena::{Arena, Guard, Index, Root, Variance},
};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Bindings for variables, and the results so far. A variable must be bound before its first use.
#[derive(Default)]
pub struct Substitution {
    terms: IndexMap<Term, Term, FxBuildHasher>,
    /// Induction variables, whose replacements are exact and need no wrapping.
    counters: FxHashMap<Term, Index>,
    /// An expression that lies from zero to below another, which simplifies quotients.
    remainder: Option<(Index, Index)>,
    /// What some roots hold throughout. Their loads become terms.
    pub(super) formulas: FxHashMap<Root, Formula>,
}

#[derive(Clone)]
pub enum Formula {
    Contents(Term),
    /// The value of the cell whose subscripts are these counters. An axis without one has one cell.
    Cells {
        counters: Vec<Option<Term>>,
        value: Term,
    },
}

impl Substitution {
    pub fn of(counter: Term, value: Index) -> Substitution {
        let mut substitution = Substitution::default();
        substitution.bind_counter(counter, value);
        substitution
    }

    /// Uses the knowledge that `0 <= low < base` in divisions by multiples of `base`.
    pub fn knowing_remainder(mut self, low: Index, base: Index) -> Substitution {
        self.remainder = Some((low, base));
        self
    }

    /// Reads roots that never change from their contents.
    pub fn reading(constants: FxHashMap<Root, Term>) -> Substitution {
        let formulas = constants.into_iter().map(|(root, it)| (root, Formula::Contents(it)));
        Substitution { formulas: formulas.collect(), ..Substitution::default() }
    }

    /// A point to [`rewind`](Self::rewind) to.
    pub fn mark(&self) -> usize {
        self.terms.len()
    }

    /// Forgets what came after a mark, so that the variables since then can be bound anew.
    pub fn rewind(&mut self, mark: usize) {
        self.terms.truncate(mark);
    }

    pub fn bind(&mut self, var: Term, value: Term) {
        self.terms.insert(var, value);
    }

    pub fn bind_counter(&mut self, var: Term, value: Index) {
        self.counters.insert(var, value);
    }

    pub fn term(&mut self, arena: &mut Arena, term: Term) -> Term {
        if arena.variance(term) == Variance::Fixed {
            return term;
        }
        if let Some(&known) = self.terms.get(&term) {
            return known;
        }
        let ty = arena.type_of(term);
        let new = with_stack(|| match arena.node(term).clone() {
            Node::Var { .. } => match self.counters.get(&term) {
                Some(value) => arena.affine(value.clone(), ty),
                None => term,
            },
            Node::Affine(old) => {
                let expr = self.index(arena, &old);
                let mut leaves = arena.node(term).operands();
                leaves.retain(|leaf| arena.may_be_poison(*leaf));
                leaves.iter_mut().for_each(|leaf| *leaf = self.term(arena, *leaf));
                arena.affine_of(expr, &leaves, ty)
            }
            node => {
                let node = node.substitute(|operand| self.term(arena, operand));
                arena.rebuild(node, ty)
            }
        });
        self.terms.insert(term, new);
        new
    }

    pub fn index(&mut self, arena: &mut Arena, expr: &Index) -> Index {
        let remainder = self.remainder.clone();
        let divide = |dividend: Index, divisor: Index| {
            // floor((high * base + low) / (base * q)) = floor(high / q)
            let shorter = remainder.as_ref().and_then(|(low, base)| {
                let high = (dividend.clone() - low.clone()).exact_div(base)?;
                Some(high.floor_div(divisor.exact_div(base)?))
            });
            shorter.unwrap_or_else(|| dividend.floor_div(divisor))
        };
        let mut replace = |leaf| match self.counters.get(&leaf) {
            Some(value) => value.clone(),
            None => match self.term(arena, leaf) {
                same if same == leaf => Expr::leaf(leaf),
                new => arena.leaf_value(new),
            },
        };
        expr.rebuild(&mut replace, &divide)
    }

    pub fn guard(&mut self, arena: &mut Arena, guard: &Guard) -> Guard {
        guard.map_exprs(&mut |expr| self.index(arena, expr))
    }

    pub fn place(&mut self, arena: &mut Arena, place: &Place) -> Place {
        let subscripts = place.subscripts.iter().map(|subscript| self.index(arena, subscript));
        Place { root: place.root, subscripts: subscripts.collect() }
    }

    /// A copy of the steps, in which the variables that they define are new.
    pub fn steps(&mut self, arena: &mut Arena, steps: &[Step]) -> Vec<Step> {
        let mut copy = Vec::with_capacity(steps.len());
        for step in steps {
            if let Action::Load { var, place } = &step.action
                && let Some(formula) = self.formulas.get(&place.root).cloned()
            {
                let subscripts = self.place(arena, place).subscripts;
                let value = match formula {
                    Formula::Contents(all) => arena.cell(all, &subscripts, arena.type_of(*var)),
                    Formula::Cells { counters, value } => {
                        let pairs = counters.into_iter().zip(subscripts);
                        let counters = pairs.filter_map(|(it, at)| Some((it?, at))).collect();
                        Substitution { counters, ..Substitution::default() }.term(arena, value)
                    }
                };
                self.bind(*var, value);
            } else {
                copy.push(step.doing(with_stack(|| self.action(arena, &step.action))));
            }
        }
        copy
    }

    fn action(&mut self, arena: &mut Arena, action: &Action) -> Action {
        match action {
            Action::Alloc(root) => Action::Alloc(*root),
            Action::Load { var, place } => {
                Action::Load { place: self.place(arena, place), var: self.rename(arena, *var) }
            }
            Action::Store { place, value } => {
                Action::Store { place: self.place(arena, place), value: self.term(arena, *value) }
            }
            Action::Fill { root, contents } => {
                Action::Fill { root: *root, contents: self.term(arena, *contents) }
            }
            Action::MayStop => Action::MayStop,
            Action::Opaque { var, function, nature, operands, roots } => Action::Opaque {
                nature: *nature,
                operands: operands.iter().map(|&operand| self.term(arena, operand)).collect(),
                var: self.rename(arena, *var),
                function: function.clone(),
                roots: roots.clone(),
            },
            Action::Require { guard, failure } => {
                Action::Require { guard: self.guard(arena, guard), failure }
            }
            Action::Assert(guard) => Action::Assert(self.guard(arena, guard)),
            Action::For(old) => {
                let bounds = [&old.lower, &old.upper, &old.step].map(|e| self.index(arena, e));
                let new = Loop::new(arena, bounds, |arena, var| {
                    self.bind_counter(old.var, var);
                    self.steps(arena, &old.body)
                });
                Action::For(Box::new(Loop { parallel: old.parallel.clone(), ..new }))
            }
            Action::If { guard, then, otherwise } => Action::If {
                guard: self.guard(arena, guard),
                then: self.steps(arena, then),
                otherwise: self.steps(arena, otherwise),
            },
            Action::While { before, guard, after } => Action::While {
                before: self.steps(arena, before),
                guard: self.guard(arena, guard),
                after: self.steps(arena, after),
            },
        }
    }

    fn rename(&mut self, arena: &mut Arena, var: Term) -> Term {
        let new = arena.var_like(var);
        self.bind(var, new);
        new
    }
}
