//! Finds where a copy does not behave as the shared memory that it stands for.
//!
//! The two differ only if one of the buffers is changed or freed while another is still used.

use super::{Access, AccessKind, Aliasing, NodeId, NodeKind, Overlap, Time};
use crate::ir::{Origin, Sharing};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use std::iter::successors;

/// Which uses of shared memory matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// Those that are defined, and that a copy gets wrong: a memref shows a store to another.
    Visible,
    /// Also those that are undefined or open. In a source, a copy is one right way to run them.
    Any,
}

impl<'a> Aliasing<'a> {
    /// An op that may change or free memory which another buffer still shows, or that is read-only.
    pub fn hazard(&self, wanted: Hazard, overlaps: &[Overlap]) -> Option<&'a Origin> {
        let stale = self.stale_use(wanted, overlaps, false);
        if wanted == Hazard::Visible {
            return stale;
        }
        stale.or_else(|| self.read_only_change()).or_else(|| self.stale_use(wanted, overlaps, true))
    }

    fn read_only_change(&self) -> Option<&'a Origin> {
        let changes =
            |access: &&Access| matches!(access.kind, AccessKind::Write | AccessKind::Free);
        let is_read_only = |node: &NodeId| matches!(self.nodes[*node].kind, NodeKind::ReadOnly);
        let mut changes = self.accesses.iter().filter(changes).unique_by(|access| access.node);
        let found = changes.find(|access| self.reach([access.node], true).iter().any(is_read_only));
        found.map(|access| access.origin)
    }

    /// A clone shares only cells, so `with_clones` looks only at stores.
    fn stale_use(
        &self,
        wanted: Hazard,
        overlaps: &[Overlap],
        with_clones: bool,
    ) -> Option<&'a Origin> {
        let families = self.families(overlaps, with_clones);
        let mut memories = FxHashMap::default();
        for access in &self.accesses {
            memories.entry(access.node).or_insert_with(|| self.memories([access.node], true));
        }
        let mut last_use: FxHashMap<NodeId, FxHashMap<NodeId, Time>> = FxHashMap::default();
        for access in &self.accesses {
            for &node in &memories[&access.node] {
                let is_visible = !self.memory(node).by_value || access.kind == AccessKind::Borrow;
                if (is_visible || wanted == Hazard::Any) && !self.builds(access, node) {
                    last_use.entry(families.find(node)).or_default().insert(node, access.time);
                }
            }
        }
        let is_hazard = |access: &&Access| {
            memories[&access.node].iter().any(|&changed| {
                let sharing = self.memory(changed).sharing;
                let changes = match access.kind {
                    AccessKind::Write => !self.builds(access, changed),
                    AccessKind::Free => !with_clones,
                    AccessKind::Return => wanted == Hazard::Any && sharing == Some(Sharing::Memref),
                    _ => false,
                };
                let mut family = last_use.get(&families.find(changed)).into_iter().flatten();
                changes
                    && family.any(|(&other, &used)| {
                        let memory = self.memory(other);
                        other != changed
                            && sharing.or(memory.sharing).is_some()
                            && memory.born < access.time
                            && used > self.earliest(access, memory.born)
                    })
            })
        };
        self.accesses.iter().find(is_hazard).map(|access| access.origin)
    }

    /// Whether an access is a store that makes a tensor, which nothing else can see yet.
    fn builds(&self, access: &Access, memory: NodeId) -> bool {
        access.kind == AccessKind::Write && self.memory(memory).by_value
    }

    /// From when on the text may run after an access, while memory of this age lives.
    fn earliest(&self, access: &Access, born: Time) -> Time {
        let loops = successors(access.within, |&inner| self.loops[inner].1);
        let starts = loops.map(|within| self.loops[within].0).filter(|&start| start > born);
        starts.last().unwrap_or(access.time)
    }

    /// Joins all memory that may have a cell in common.
    fn families(&self, overlaps: &[Overlap], with_clones: bool) -> UnionFind<NodeId> {
        let mut families = UnionFind::new(self.nodes.len());
        for &[original, copy] in &self.shared {
            if with_clones || self.memory(copy).sharing != Some(Sharing::Clone) {
                self.memories([original], true).iter().for_each(|&m| _ = families.union(m, copy));
            }
        }
        let inputs = self.memories(0..self.nodes.len(), true).into_iter();
        let inputs: FxHashMap<_, _> =
            inputs.filter_map(|node| Some((self.memory(node).outside.as_ref()?, node))).collect();
        for [first, second] in overlaps {
            if let (Some(&first), Some(&second)) = (inputs.get(first), inputs.get(second)) {
                families.union(first, second);
            }
        }
        families
    }
}
