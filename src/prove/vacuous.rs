//! Finds a source that has no defined run, of which a proof would say nothing.
//!
//! It looks only for what needs no solver: a requirement that every run meets and that cannot hold.

use super::{
    Stuck,
    arena::{Arena, Guard},
    facts::Facts,
    normal::{Action, Loop, Step},
};
use crate::{
    ir::{Atom, Cond, Expr, Term},
    limits::with_stack,
};
use std::ops::ControlFlow::{self, Break, Continue};

pub fn vacuous(arena: &Arena, facts: &Facts, source: &[Step]) -> Option<Stuck> {
    let mut scan = Scan { arena, ends: Vec::new() };
    scan.block(facts.clone(), source).break_value().flatten()
}

struct Scan<'a> {
    arena: &'a Arena,
    /// The counters of the enclosing loops, with their first and last values.
    ends: Vec<(Term, [i128; 2])>,
}

impl Scan<'_> {
    /// Breaks with the fault, or without one where a run may end.
    fn block(&mut self, mut facts: Facts, steps: &[Step]) -> ControlFlow<Option<Stuck>> {
        for step in steps {
            match &step.action {
                Action::Require { guard, failure } => {
                    if guard.conjuncts().iter().any(|part| self.fails(&facts, part)) {
                        return Break(Some(Stuck::never_defined(failure, &step.origin)));
                    }
                    facts.add(guard);
                }
                _ if step.may_hang() => return Break(None),
                Action::For(counted) => {
                    let Some(ends) = ends(counted) else { continue };
                    self.ends.push((counted.var, ends));
                    let body = with_stack(|| self.block(Facts::default(), &counted.body));
                    self.ends.pop();
                    body?;
                }
                Action::If { then, otherwise, .. } => {
                    // An arm need not run at the ends of the loops round it.
                    let mut inner = Scan { arena: self.arena, ends: Vec::new() };
                    let mut fault =
                        |arm| with_stack(|| inner.block(Facts::default(), arm)).break_value();
                    if let Some(stuck) = fault(then).filter(|_| fault(otherwise).is_some()) {
                        return Break(stuck);
                    }
                }
                _ => {}
            }
        }
        Continue(())
    }

    fn fails(&self, facts: &Facts, guard: &Guard) -> bool {
        let Cond::NonNegative(expr) = guard else {
            return self.arena.settle(guard).as_constant() == Some(false);
        };
        // Each counter goes to the end of its range at which the expression is least.
        let least =
            expr.terms().iter().fold(Expr::constant(expr.offset()), |sum, (atom, weight)| {
                let ends = self.ends.iter().find(|(counter, _)| *atom == Atom::Leaf(*counter));
                let end = ends.map(|(_, ends)| Expr::constant(ends[usize::from(*weight < 0)]));
                sum + end.unwrap_or_else(|| atom.clone().into()) * *weight
            });
        self.arena.range(&least).high < 0 || facts.state(&least.below(0))
    }
}

/// The first and the last value of the counter, if the loop certainly runs.
fn ends(counted: &Loop) -> Option<[i128; 2]> {
    let (first, step) = (counted.lower.as_constant()?, counted.step.as_constant()?);
    let trips = counted.trips().as_constant().filter(|trips| *trips > 0)?;
    Some([first, first + (trips - 1) * step])
}
