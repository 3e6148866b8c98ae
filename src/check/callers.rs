//! Checks the callers of the functions that a function pass changed.
//!
//! A function is proved for the inputs that hec assumes, and a caller may pass others, such as one
//! buffer twice. So the part of the module that is concerned is checked as after a module pass.

use super::Finding;
use crate::mlir::{Symbol, SymbolKind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Whatever uses a changed function, however indirectly.
pub struct Callers<'a> {
    names: FxHashSet<String>,
    /// The callers and all that they use, before and after.
    ops: Vec<[&'a Symbol<'a>; 2]>,
}

impl<'a> Callers<'a> {
    /// Takes each op of a module before and after a pass, which is one op twice unless it changed.
    /// Returns `None` if nothing uses one that did.
    pub fn find(module: &[[&'a Symbol<'a>; 2]]) -> Option<Self> {
        let places = module.iter().enumerate().map(|(at, [symbol, _])| (&*symbol.name, at));
        let places = places.into_group_map();
        let mut calls = Vec::new();
        for (user, sides) in module.iter().enumerate() {
            // The names in a nested module are its own.
            let sides = sides.iter().filter(|side| side.kind != SymbolKind::Module);
            let names = sides.flat_map(|side| side.references()).map(|name| &**name);
            let used = names.filter_map(|name| places.get(name)).flatten();
            calls.extend(used.filter(|&&used| used != user).map(|&used| (user, used)));
        }
        let changed = module.iter().positions(|[before, after]| before != after);
        let callers = reached(changed, calls.iter().map(|&(user, used)| (used, user)));
        let needed = reached(callers.iter().copied(), calls.iter().copied());
        (!callers.is_empty()).then(|| Callers {
            names: callers.iter().map(|&at| module[at][0].name.to_string()).collect(),
            ops: callers.union(&needed).sorted().map(|&at| module[at]).collect(),
        })
    }

    /// What the modules before and after must hold.
    pub fn ops(&self) -> [Vec<&'a Symbol<'a>>; 2] {
        [0, 1].map(|side| self.ops.iter().map(|sides| sides[side]).collect())
    }

    /// Whether a finding is that of a caller.
    pub(super) fn has(&self, finding: &Finding) -> bool {
        self.names.contains(&finding.name)
    }
}

/// The nodes that are one or more edges away from a start.
fn reached(
    starts: impl Iterator<Item = usize>,
    edges: impl Iterator<Item = (usize, usize)>,
) -> FxHashSet<usize> {
    let (next, mut pending) = (edges.into_group_map(), Vec::from_iter(starts));
    let mut found = FxHashSet::default();
    while let Some(node) = pending.pop() {
        pending.extend(next.get(&node).into_iter().flatten().filter(|&&to| found.insert(to)));
    }
    found
}
