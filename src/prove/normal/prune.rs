//! Removes the steps that nothing observable depends on.

use super::{Action, Step, retain, walk};
use crate::{
    ir::Term,
    prove::arena::{Arena, Root},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Drops unused loads, the writes to local roots that are never read, and empty loops. Obligations
/// are steps of their own, so they stay.
pub fn prune(arena: &Arena, steps: &mut Vec<Step>) {
    let mut makers: FxHashMap<Need, Vec<&Step>> = FxHashMap::default();
    let mut pending = Vec::new();
    for step in walk(steps) {
        match need_for(arena, step) {
            Some(need) => makers.entry(need).or_default().push(step),
            None => push_needs(step, &mut pending),
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(need) = pending.pop() {
        if needed.insert(need) {
            if let Need::Term(term) = need {
                pending.extend(arena.node(term).operands().into_iter().map(Need::Term));
            }
            makers.get(&need).into_iter().flatten().for_each(|step| push_needs(step, &mut pending));
        }
    }
    retain(steps, &mut |step| match &step.action {
        Action::For(_) | Action::If { .. } => step.blocks().any(|block| !block.is_empty()),
        _ => need_for(arena, step).is_none_or(|need| needed.contains(&need)),
    });
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Term(Term),
    Root(Root),
}

/// What must be needed for a step to matter, or `None` if it always does.
fn need_for(arena: &Arena, step: &Step) -> Option<Need> {
    match &step.action {
        Action::Load { var, .. } | Action::Opaque { var, .. } => Some(Need::Term(*var)),
        Action::Alloc(root) => Some(Need::Root(*root)),
        _ => step.writes().filter(|root| arena.is_local(*root)).map(Need::Root),
    }
}

fn push_needs(step: &Step, pending: &mut Vec<Need>) {
    step.uses(&mut |term| pending.push(Need::Term(term)));
    pending.extend(step.reads().iter().copied().map(Need::Root));
}
