//! Merge: two adjacent loops with one body and step are one loop.
//!
//! Sound because the gate proves both that the trip counts add up, each clamped at zero, and that
//! the second loop starts where the first really stopped. Neither is assumed: a remainder loop
//! that runs when the whole range is empty is a real bug.

use super::{Rewrite, Site};
use crate::{
    ir::{Cond, Expr},
    prove::normal::Loop,
};

pub fn merge(site: &mut Site) -> Option<Rewrite> {
    let (first, second) = (site.step.as_loop()?, site.next?.as_loop()?);
    // Loops with one lower bound are two sweeps, and comparing their bodies would be wasted.
    if first.step != second.step || first.lower == second.lower {
        return None;
    }
    let bounds = [first.lower.clone(), second.upper.clone(), first.step.clone()];
    let whole = Loop::new(&mut site.prover.arena, bounds.clone(), |_, _| Vec::new());
    let stop = first.lower.clone() + first.count() * first.step.clone();
    let identity = Cond::all([
        (first.count() + second.count()).equals(whole.count()),
        Cond::any([second.is_empty(), second.lower.clone().equals(stop)]),
    ]);
    let in_order = Cond::all([
        first.upper.clone().equals(second.lower.clone()),
        (second.lower.clone() - first.lower.clone()).modulo(first.step.clone()).equals(0),
        second.lower.clone().at_least(first.lower.clone()),
        second.upper.clone().at_least(second.lower.clone()),
    ]);
    // The second condition implies the first, and is much cheaper to prove.
    if !site.proves(&in_order) && !site.proves(&identity) {
        return None;
    }
    // One body may have been simplified for its own range, so each gets a turn.
    let (kept, _) = [(second, first), (first, second)].into_iter().find(|(kept, other)| {
        let body = kept.body_at(&mut site.prover.arena, Expr::leaf(other.var));
        site.can_replace(&other.domain(), &other.body, &body)
    })?;
    Some(Rewrite::Both(site.step.doing(kept.over(&mut site.prover.arena, bounds).into())))
}
