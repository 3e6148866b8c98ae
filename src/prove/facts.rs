//! What is known at a point of a program, and the gate that asks what follows from it.

use super::arena::{Arena, Guard, Index};
use crate::{
    ir::{Atom, Cond, Expr, Interval, Term},
    limits::Deadline,
    solver::{
        isl::{self, Dim, is_affine},
        z3,
    },
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// isl is much slower on large numbers, so a bound past this is given to it only when the question
/// has such a number too. Leaving out a fact is always sound.
const SMALL: i128 = 1 << 24;

/// What answered a question to the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Ranges,
    Isl,
    Z3,
}

/// A conjunction of guards.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// For each sum `e`, the least `c` for which `e + c >= 0` is known. An unrolled body has
    /// thousands of bounds that differ only in `c`.
    bounds: IndexMap<Index, i128, FxBuildHasher>,
    others: IndexSet<Guard, FxBuildHasher>,
}

impl Facts {
    pub fn add(&mut self, guard: &Guard) {
        for fact in guard.conjuncts() {
            match fact {
                Cond::NonNegative(expr) => {
                    for option in expr.min_options() {
                        let offset = option.offset();
                        let known = self.bounds.entry(option - offset).or_insert(offset);
                        *known = offset.min(*known);
                    }
                }
                _ => _ = self.others.insert(fact.clone()),
            }
        }
    }

    pub fn with(&self, guard: &Guard) -> Facts {
        let mut facts = self.clone();
        facts.add(guard);
        facts
    }

    pub fn guards(&self) -> impl Iterator<Item = Guard> {
        let bounds = self.bounds.iter().map(|(sum, offset)| (sum.clone() + *offset).at_least(0));
        bounds.chain(self.others.iter().cloned())
    }

    /// Whether the goal is one of the facts, or weaker than one by a constant.
    pub fn state(&self, goal: &Guard) -> bool {
        match goal {
            Cond::NonNegative(expr) => expr.min_options().into_iter().all(|option| {
                let offset = option.offset();
                self.bounds.get(&(option - offset)).is_some_and(|known| *known <= offset)
            }),
            Cond::All(parts) => parts.iter().all(|part| self.state(part)),
            Cond::Any(parts) if parts.iter().any(|part| self.state(part)) => true,
            _ => self.others.contains(goal),
        }
    }

    /// Whether the goal certainly follows.
    pub fn imply(&self, goal: &Guard, arena: &Arena, deadline: Deadline) -> bool {
        self.prove(goal, arena, deadline).is_some()
    }

    /// The gate of every dynamic rule: what shows that the goal follows, if anything does.
    ///
    /// Ranges and known bounds settle most goals. isl decides the linear ones exactly, with each
    /// product as an unknown, and Z3 takes what then remains.
    pub fn prove(&self, goal: &Guard, arena: &Arena, deadline: Deadline) -> Option<Solver> {
        let open = goal.conjuncts().iter().filter(|part| !self.state(part));
        let goal = Cond::all(open.map(|part| arena.settle(part)).filter(|part| !self.state(part)));
        if goal.as_constant() == Some(true) {
            return Some(Solver::Ranges);
        }
        if deadline.passed() {
            return None;
        }
        let question = tied_to(!goal, self.guards());
        let mut unknowns = Unknowns::default();
        let mut linear: Vec<_> = question.iter().map(|cond| unknowns.linear(cond)).collect();
        let large = question.iter().any(has_large_number);
        for (at, atom) in unknowns.atoms.iter().enumerate() {
            let range = range_fact(atom.range(arena), &atom.clone().into(), large);
            linear.push(
                range.map_exprs(&mut |e| Expr::leaf(Dim::Out(at)) * e.terms()[0].1 + e.offset()),
            );
        }
        match isl::is_unsatisfiable(unknowns.atoms.len(), Cond::all(linear), deadline) {
            Ok(true) => Some(Solver::Isl),
            Ok(false) if unknowns.atoms.iter().all(|atom| matches!(atom, Atom::Leaf(_))) => None,
            _ => contradict(&question, large, arena, deadline.share(0.2)).then_some(Solver::Z3),
        }
    }
}

/// `seed` and those of the guards that a chain of shared leaves ties to it.
pub fn tied_to(seed: Guard, guards: impl Iterator<Item = Guard>) -> Vec<Guard> {
    let (mut found, mut rest) = (vec![seed], Vec::from_iter(guards));
    loop {
        let known: FxHashSet<_> = leaves(&found).into_iter().collect();
        let count = found.len();
        found.extend(rest.extract_if(.., |fact| {
            leaves(std::slice::from_ref(fact)).iter().any(|leaf| known.contains(leaf))
        }));
        if found.len() == count {
            return found;
        }
    }
}

/// Whether Z3 shows that the guards cannot all hold while each leaf is in its range.
pub fn contradict(guards: &[Guard], large: bool, arena: &Arena, deadline: Deadline) -> bool {
    let leaves = leaves(guards).into_iter().map(Expr::leaf);
    let ranges = leaves.map(|leaf| range_fact(arena.range(&leaf), &leaf, large));
    z3::integers::unsatisfiable(&Vec::from_iter(ranges.chain(guards.iter().cloned())), deadline)
}

/// That `expr` lies in `range`, with the large bounds only if asked for.
pub fn range_fact(range: Interval, expr: &Index, large: bool) -> Guard {
    let bounds = range.holds(expr);
    Cond::all(bounds.conjuncts().iter().filter(|bound| large || !has_large_number(bound)).cloned())
}

pub fn has_large_number(guard: &Guard) -> bool {
    fn large(expr: &Index) -> bool {
        expr.offset().abs() > SMALL
            || expr.terms().iter().any(|(atom, weight)| {
                weight.abs() > SMALL
                    || match atom {
                        Atom::Floor(quotient) => large(&quotient.0) || large(&quotient.1),
                        Atom::Min(options) => options.iter().any(large),
                        Atom::Select(c) => has_large_number(&c.0) || large(&c.1) || large(&c.2),
                        Atom::Leaf(_) | Atom::Product(_) => false,
                    }
            })
    }
    let mut found = false;
    guard.visit_exprs(&mut |expr| found |= large(expr));
    found
}

fn leaves(guards: &[Guard]) -> IndexSet<Term, FxBuildHasher> {
    let mut found = IndexSet::default();
    guards.iter().for_each(|guard| guard.visit(&mut |leaf| _ = found.insert(leaf)));
    found
}

/// The leaves and non-linear atoms of a question, as isl's coordinates.
#[derive(Default)]
struct Unknowns {
    atoms: IndexSet<Atom<Term>, FxBuildHasher>,
}

impl Unknowns {
    fn linear(&mut self, guard: &Guard) -> Cond<Dim> {
        guard.map_exprs(&mut |expr| {
            expr.terms().iter().fold(Expr::constant(expr.offset()), |sum, (atom, weight)| {
                let part = Expr::from(atom.clone());
                let mut unknown = |atom| Expr::leaf(Dim::Out(self.atoms.insert_full(atom).0));
                let linear = match is_affine(&part) {
                    true => part.map(&mut |leaf| unknown(Atom::Leaf(leaf))),
                    false => unknown(atom.clone()),
                };
                sum + linear * *weight
            })
        })
    }
}
