//! Removes from the steps what cannot matter, so that more pieces look alike.
//!
//! A loop of one trip is its body, a requirement that the loops round it imply is dropped, and so is
//! an axis of size one: its subscript is zero, or else a requirement fails.

use crate::{
    ir::Cond,
    limits::with_stack,
    problem::Side,
    prove::{
        arena::{Arena, Index, Root},
        facts::Facts,
        normal::{Action, Step},
    },
};

pub fn tidy(arena: &mut Arena, side: Side, steps: Vec<Step>) -> Vec<Step> {
    let mut tidied = Vec::new();
    block(arena, side, &Facts::default(), steps, &mut tidied);
    tidied
}

/// The sizes of a root in tidied steps, if they are known.
pub fn sizes(arena: &Arena, side: Side, root: Root) -> Option<Vec<Index>> {
    Some(arena.sizes(side, root)?.iter().filter(|size| !is_one(size)).cloned().collect())
}

/// The rank of a root in tidied steps.
pub fn rank(arena: &Arena, side: Side, root: Root) -> usize {
    let dropped = arena.sizes(side, root).into_iter().flatten().filter(|size| is_one(size));
    arena.info(root).rank - dropped.count()
}

fn block(arena: &mut Arena, side: Side, facts: &Facts, steps: Vec<Step>, tidied: &mut Vec<Step>) {
    for mut step in steps {
        match &mut step.action {
            Action::For(counted) if is_one(&counted.trips()) => {
                let body = counted.body_at(arena, counted.lower.clone());
                with_stack(|| block(arena, side, facts, body, tidied));
                continue;
            }
            Action::Require { guard, .. } => {
                let open = guard.conjuncts().iter().filter(|part| !facts.state(part));
                *guard = Cond::all(open.map(|part| arena.settle(part)));
                if guard.as_constant() == Some(true) {
                    continue;
                }
            }
            Action::Load { place, .. } | Action::Store { place, .. } => {
                let mut sizes = arena.sizes(side, place.root).into_iter().flatten();
                place.subscripts.retain(|_| !sizes.next().is_some_and(is_one));
            }
            Action::Fill { contents, .. } => *contents = arena.squeeze(*contents),
            _ => {}
        }
        let guards = step.guards();
        for (inner, guard) in step.blocks_mut().zip(guards) {
            let steps = std::mem::take(inner);
            with_stack(|| block(arena, side, &facts.with(&guard), steps, inner));
        }
        let is_idle = step.as_loop().is_some_and(|counted| counted.body.is_empty());
        tidied.extend((!is_idle).then_some(step));
    }
}

fn is_one(expr: &Index) -> bool {
    expr.as_constant() == Some(1)
}
