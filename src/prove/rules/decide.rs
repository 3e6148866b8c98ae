//! Removes control flow that always goes one way.
//!
//! Sound because the facts hold whenever a run reaches the step.

use super::{Rewrite, Site};
use crate::prove::{arena::Variance, normal::Action};

pub fn decide(site: &mut Site) -> Option<Rewrite> {
    let steps = match &site.step.action {
        Action::If { guard, then, otherwise } => {
            let on_counters =
                guard.all_leaves(|leaf| site.prover.arena.variance(leaf) != Variance::Data);
            let taken = site.prover.decide(site.facts, guard, on_counters)?;
            site.proves(&if taken { guard.clone() } else { !guard.clone() }).then_some(())?;
            if taken { then } else { otherwise }.clone()
        }
        Action::For(counted) => {
            let known = |guard| site.prover.decide(site.facts, &guard, false);
            if known(counted.is_empty())? {
                site.proves(&counted.is_empty()).then(Vec::new)?
            } else if known(counted.trips().below(2))? && site.proves(&counted.trips().below(2)) {
                counted.body_at(&mut site.prover.arena, counted.lower.clone())
            } else {
                return None;
            }
        }
        _ => return None,
    };
    Some(Rewrite::One(steps))
}
