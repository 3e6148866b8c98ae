//! The dependence query: whether two sets of iterations may touch one cell, one of them to write.

use super::Site;
use crate::{
    ir::{Cond, Expr},
    limits::with_stack,
    prove::{
        arena::{Guard, Index, Root},
        facts::Facts,
        normal::{Step, Substitution, allocated},
        prover::Prover,
    },
};
use itertools::Itertools;
use std::slice::from_ref;

/// The most pairs of accesses that one query may put to the gate.
const MAX_PAIRS: usize = 512;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Access<'a> {
    root: Root,
    /// Empty for the whole root.
    subscripts: &'a [Index],
    /// When it happens, as far as loops and branches tell.
    guard: Guard,
}

/// Whether an access of the first steps may conflict with one of the second where the facts hold.
/// The two must define different variables.
pub fn may_conflict(prover: &Prover, facts: &Facts, steps: [&[Step]; 2], ignored: &[Root]) -> bool {
    let [first, second] = steps.map(|steps| {
        let (private, mut found) = (allocated(steps), indexmap::IndexMap::new());
        collect(steps, &true.into(), &mut |access, writes| {
            if !private.contains(&access.root) && !ignored.contains(&access.root) {
                *found.entry(access).or_insert(false) |= writes;
            }
        });
        found
    });
    let pairs = first
        .iter()
        .cartesian_product(&second)
        .filter(|((a, a_writes), (b, b_writes))| a.root == b.root && (**a_writes || **b_writes));
    pairs.enumerate().any(|(count, ((a, _), (b, _)))| {
        let same_cell =
            a.subscripts.iter().zip(b.subscripts).map(|(a, b)| a.clone().equals(b.clone()));
        let conflict = Cond::all(same_cell.chain([a.guard.clone(), b.guard.clone()]));
        count >= MAX_PAIRS || !prover.implies(facts, &!conflict)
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
    let falls = early[1..].iter().zip(&late[1..]).rev().fold(
        false.into(),
        |inner, (early, late): (&Index, &Index)| {
            Cond::any([
                late.clone().below(early.clone()),
                Cond::all([late.clone().equals(early.clone()), inner]),
            ])
        },
    );
    let reversed = Cond::all([early[0].clone().below(late[0].clone()), falls]);
    !site.step.may_hang()
        && !may_conflict(
            site.prover,
            &site.facts.with(&reversed),
            [from_ref(site.step), &twin],
            &[],
        )
}

fn collect<'a>(steps: &'a [Step], guard: &Guard, found: &mut dyn FnMut(Access<'a>, bool)) {
    for step in steps {
        let subscripts = step.subscripts();
        let reads = step.reads().iter().map(|root| (*root, false));
        for (root, writes) in reads.chain(step.writes().map(|root| (root, true))) {
            found(Access { root, subscripts, guard: guard.clone() }, writes);
        }
        for (block, inner) in step.blocks().zip(step.guards()) {
            with_stack(|| collect(block, &Cond::all([guard.clone(), inner]), found));
        }
    }
}
