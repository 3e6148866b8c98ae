//! Takes the quotients out of the target's subscripts where the facts settle them.
//!
//! A flat address is taken apart by division, and a sum that may wrap has a quotient too. What the
//! source requires of its own subscripts often shows that each has one value, and the two programs
//! then name a cell alike. An expression is only replaced by one that the facts prove equal.

use super::SOURCE;
use crate::{
    ir::{Atom, Expr, Node, Term},
    prove::{
        arena::{Index, shorten_quotients},
        facts::Facts,
        prover::Prover,
    },
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

#[derive(Default)]
pub struct Quotients {
    /// These stay, since the two are alike already.
    of_source: RefCell<FxHashSet<Atom<Term>>>,
    /// The answers under the present facts.
    values: RefCell<FxHashMap<Atom<Term>, Option<i128>>>,
}

impl Quotients {
    /// Must come after each change of the facts, before the target goes on.
    pub fn forget_values(&mut self) {
        self.values.get_mut().clear();
    }

    pub fn index(&self, side: usize, expr: Index, facts: &Facts, prover: &Prover) -> Index {
        shorten_quotients(expr, &|atom| {
            let shorter = prover.arena.shorten(atom).map(|it| self.index(side, it, facts, prover));
            if side == SOURCE {
                self.of_source.borrow_mut().insert(atom.clone());
            }
            if shorter.is_some() || self.of_source.borrow().contains(atom) {
                return shorter;
            }
            let mut values = self.values.borrow_mut();
            values
                .entry(atom.clone())
                .or_insert_with(|| value(atom, facts, prover))
                .map(Expr::constant)
        })
    }

    pub fn term(&self, side: usize, term: Term, facts: &Facts, prover: &mut Prover) -> Term {
        let Node::Affine(expr) = prover.arena.node(term) else { return term };
        let (settled, leaves) = (
            self.index(side, Expr::clone(expr), facts, prover),
            prover.arena.node(term).operands(),
        );
        prover.arena.affine_of(settled, &leaves, prover.arena.type_of(term))
    }
}

/// The constant in a dividend is never negative, so a subscript such as `i - 1` leaves a carry of one.
fn value(atom: &Atom<Term>, facts: &Facts, prover: &Prover) -> Option<i128> {
    let Atom::Floor(parts) = atom else { return None };
    let (dividend, divisor) = (&parts.0, parts.1.as_constant()?);
    let carries = if dividend.offset() == 0 { 0..=0 } else { 0..=1 };
    carries
        .into_iter()
        .find(|carry| prover.implies(facts, &(dividend.clone() - carry * divisor).within(divisor)))
}
