//! The dependence query: whether two sets of iterations may touch one cell, one of them to write.

use super::Site;
use crate::{
    ir::{Cond, Expr},
    limits::with_stack,
    prove::{
        arena::{Arena, Guard, Index, Root, Variance},
        facts::{Facts, tied_to},
        normal::{Action, Step, Substitution, allocated},
        prover::Prover,
    },
};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::slice::from_ref;

/// The most pairs of accesses that one query may put to the gate.
const MAX_PAIRS: usize = 512;

/// The most requirements that are remembered for one access.
const MAX_REQUIRED: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Access<'a> {
    root: Root,
    /// Empty for the whole root.
    subscripts: &'a [Index],
    /// When it happens, as far as loops and branches tell.
    guard: Guard,
    /// What was required before it. A run that fails this is undefined in every order.
    required: Guard,
}

/// Whether an access of the first steps may conflict with one of the second, in iterations that
/// meet `order`. The two must define different variables.
pub fn may_conflict(
    prover: &mut Prover,
    facts: &Facts,
    order: &Guard,
    steps: [&[Step]; 2],
    ignored: &[Root],
) -> bool {
    let [first, second] = steps.map(|steps| {
        let (private, mut found) = (allocated(steps), IndexMap::new());
        collect(&prover.arena, steps, &true.into(), Some(true.into()), &mut |access, writes| {
            if !private.contains(&access.root) && !ignored.contains(&access.root) {
                *found.entry(access).or_insert(false) |= writes;
            }
        });
        found
    });
    let pairs = first.iter().cartesian_product(&second);
    let pairs = pairs
        .filter(|((a, a_writes), (b, b_writes))| a.root == b.root && (**a_writes || **b_writes));
    let mut harmless = FxHashSet::default();
    pairs.enumerate().any(|(count, ((a, _), (b, _)))| {
        let same_cell =
            a.subscripts.iter().zip(b.subscripts).map(|(a, b)| a.clone().equals(b.clone()));
        let conflict = Cond::all(same_cell.chain([order, &a.guard, &b.guard].map(Guard::clone)));
        let required = Cond::all([conflict.clone(), a.required.clone(), b.required.clone()]);
        // The other axes only multiply isl's cases. A part that cannot hold rules out the whole.
        let part = Cond::all(tied_to(order.clone(), conflict.conjuncts().iter().cloned()));
        let is_ruled_out = [part, conflict, required].into_iter().dedup().any(|conflict| {
            harmless.contains(&conflict)
                || count < MAX_PAIRS
                    && prover.gate(facts, &!conflict.clone())
                    && harmless.insert(conflict)
        });
        !is_ruled_out
    })
}

/// Whether the loop at the site may move inside the `depth` loops that are perfectly nested in it.
/// That reverses the pairs of iterations in which it rises while those fall.
pub fn may_sink(site: &mut Site, depth: usize) -> bool {
    if depth == 0 {
        return true;
    }
    let twin = Substitution::default().steps(&mut site.prover.arena, from_ref(site.step));
    let [early, late] = [site.step, &twin[0]].map(|step| {
        let nest = std::iter::successors(step.as_loop(), |outer| outer.body.first()?.as_loop());
        nest.take(depth + 1).map(|counted| Expr::leaf(counted.var)).collect_vec()
    });
    let mut falls = Guard::from(false);
    for (early, late) in early[1..].iter().zip(&late[1..]).rev() {
        let inner = Cond::all([late.clone().equals(early.clone()), falls]);
        falls = Cond::any([late.clone().below(early.clone()), inner]);
    }
    let reversed = Cond::all([early[0].clone().below(late[0].clone()), falls]);
    let (first, steps) = (site.prover.conditions.len(), [from_ref(site.step), &twin]);
    if site.step.may_hang() || may_conflict(site.prover, site.facts, &reversed, steps, &[]) {
        return false;
    }
    site.note("interchange", first);
    true
}

/// `required` is `None` under control flow that depends on data.
fn collect<'a>(
    arena: &Arena,
    steps: &'a [Step],
    guard: &Guard,
    mut required: Option<Guard>,
    found: &mut dyn FnMut(Access<'a>, bool),
) {
    let is_static = |guard: &Guard| guard.all_leaves(|leaf| arena.variance(leaf) != Variance::Data);
    for step in steps {
        if let (Action::Require { guard, .. }, Some(required)) = (&step.action, &mut required)
            && required.conjuncts().len() < MAX_REQUIRED
        {
            let usable = guard.conjuncts().iter().filter(|part| is_static(part));
            *required = Cond::all(usable.chain([&*required]).cloned());
        }
        let reads = step.reads().iter().map(|root| (*root, false));
        for (root, writes) in reads.chain(step.writes().map(|root| (root, true))) {
            let required = required.clone().unwrap_or(true.into());
            let subscripts = step.subscripts();
            found(Access { root, subscripts, guard: guard.clone(), required }, writes);
        }
        for (block, inner) in step.blocks().zip(step.guards()) {
            let is_certain = is_static(&inner) && !matches!(step.action, Action::While { .. });
            let (guard, required) =
                (Cond::all([guard.clone(), inner]), required.clone().filter(|_| is_certain));
            with_stack(|| collect(arena, block, &guard, required, found));
        }
    }
}
