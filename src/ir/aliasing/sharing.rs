//! Finds where a copy does not behave as the shared memory that it stands for.
//!
//! The two differ only if one of the buffers is changed or freed while another is still used.

use super::{Access, AccessKind, Aliasing, Loan, NodeId, NodeKind, Overlap, Time, closure};
use crate::ir::{Origin, Sharing};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::successors;

/// Which uses of shared memory matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// Those that are defined, and that a copy gets wrong: a memref shows a store to another.
    Visible,
    /// Also those that are undefined or open. In a source, a copy is one right way to run them.
    Any,
}

/// One search for a hazard.
struct Search<'a> {
    graph: &'a Aliasing,
    wanted: Hazard,
    partners: FxHashMap<NodeId, Vec<NodeId>>,
    /// The nodes that may stand for each node.
    users: Vec<Vec<NodeId>>,
    /// When each memory is last used in a way that matters, and when it is last changed.
    last_use: Vec<Time>,
    last_change: Vec<Time>,
}

/// The copies that count as shared memory.
struct Copies {
    original: FxHashMap<NodeId, NodeId>,
    of: FxHashMap<NodeId, Vec<NodeId>>,
}

/// When some memories begin and cease to be in use, each in order.
struct Lives {
    starts: Vec<Time>,
    ends: Vec<Time>,
}

impl Aliasing {
    /// An op that may change or free memory which another buffer still shows, or that is read-only.
    pub fn hazard(&self, wanted: Hazard, overlaps: &[Overlap], loans: &[Loan]) -> Option<&Origin> {
        let mut users = vec![Vec::new(); self.nodes.len()];
        for (user, node) in self.nodes.iter().enumerate() {
            node.from.iter().for_each(|&from| users[from].push(user));
        }
        let search = Search {
            graph: self,
            wanted,
            partners: self.partners(overlaps),
            users,
            last_use: self.last_uses(wanted, loans),
            last_change: self.latest(|access| access.may_change().then_some(access.node)),
        };
        let stale = search.stale_use(false);
        let found = match wanted {
            Hazard::Visible => stale,
            Hazard::Any => {
                stale.or_else(|| search.read_only_change()).or_else(|| search.stale_use(true))
            }
        };
        found.map(|access| &access.origin)
    }

    fn last_uses(&self, wanted: Hazard, loans: &[Loan]) -> Vec<Time> {
        let lent = FxHashMap::from_iter(loans.iter().map(|loan| loan.nodes.into()));
        let used = |access: &Access| match access.kind {
            AccessKind::Outlive => *lent.get(&access.node).unwrap_or(&access.node),
            _ => access.node,
        };
        // A store to a tensor is one that makes it, which nothing else can see yet.
        let shows_tensor = |access: &Access| match wanted {
            Hazard::Visible => access.kind == AccessKind::Borrow,
            Hazard::Any => access.kind != AccessKind::Write,
        };
        let as_memref = self.latest(|access| Some(used(access)));
        let as_tensor = self.latest(|access| shows_tensor(access).then(|| used(access)));
        let last = |node| match self.as_memory(node) {
            Some(memory) if memory.by_value => as_tensor[node],
            _ => as_memref[node],
        };
        (0..self.nodes.len()).map(last).collect()
    }

    /// For each node, the time of the last chosen access that may reach it, or zero.
    fn latest(&self, chosen: impl Fn(&Access) -> Option<NodeId>) -> Vec<Time> {
        let (mut latest, mut pending) = (vec![0; self.nodes.len()], Vec::new());
        for access in self.accesses.iter().rev() {
            pending.extend(chosen(access));
            while let Some(node) = pending.pop() {
                if latest[node] == 0 {
                    latest[node] = access.time;
                    pending.extend(&self.nodes[node].from);
                }
            }
        }
        latest
    }
}

impl<'a> Search<'a> {
    fn read_only_change(&self) -> Option<&'a Access> {
        let views = self.graph.nodes.iter().positions(|it| matches!(it.kind, NodeKind::ReadOnly));
        let read_only = self.standing_for(views);
        self.graph.accesses.iter().find(|access| {
            matches!(access.kind, AccessKind::Write | AccessKind::Free)
                && read_only.contains(&access.node)
        })
    }

    /// A clone shares only cells, so `with_clones` looks only at stores.
    ///
    /// Finding the [relatives](Self::relatives) of each memory would take quadratic time, so that
    /// is done only for one that changes while its family has another in use.
    fn stale_use(&self, with_clones: bool) -> Option<&'a Access> {
        let graph = self.graph;
        let copies = Copies::new(graph, with_clones);
        let families = self.families(&copies);
        let shared = FxHashSet::from_iter(copies.original.keys().map(|&copy| families.find(copy)));
        let is_shared = |&node: &NodeId| {
            graph.as_memory(node).is_some() && shared.contains(&families.find(node))
        };
        let members = Vec::from_iter((0..graph.nodes.len()).filter(is_shared));
        let by_family = members.iter().copied().into_group_map_by(|&member| families.find(member));
        let lives = FxHashMap::from_iter(by_family.iter().map(|(&it, all)| (it, self.lives(all))));
        let writable =
            self.standing_for(members.into_iter().filter(|&it| !graph.memory(it).by_value));

        let (mut reached, mut relatives) = (FxHashMap::default(), FxHashMap::default());
        graph.accesses.iter().filter(|access| access.may_change()).find(|access| {
            let frees = access.kind == AccessKind::Free;
            let reached = reached.entry((access.node, frees)).or_insert_with(|| {
                let step = |node: NodeId| {
                    graph.nodes[node]
                        .from
                        .iter()
                        .copied()
                        .filter(|it| frees || writable.contains(it))
                };
                closure([access.node], step).into_iter().filter(is_shared).collect_vec()
            });
            let changed = reached.iter().filter(|&&it| self.changes(access, it, with_clones));
            changed.cartesian_product(self.moments(access)).any(|(&changed, moment)| {
                let is_in_use =
                    graph.memory(changed).born < moment && moment < self.last_use[changed];
                let find = || self.lives(&self.relatives(changed, &copies));
                lives[&families.find(changed)].at(moment) > usize::from(is_in_use)
                    && relatives.entry(changed).or_insert_with(find).at(moment) > 0
            })
        })
    }

    fn changes(&self, access: &Access, memory: NodeId, with_clones: bool) -> bool {
        let memory = self.graph.memory(memory);
        match access.kind {
            AccessKind::Write => !memory.by_value,
            AccessKind::Free => !with_clones,
            _ => self.wanted == Hazard::Any && memory.sharing == Some(Sharing::Memref),
        }
    }

    /// What is in use at one of these times may be used after the access: in the text that follows
    /// it, or in the next iteration of a loop round it.
    fn moments(&self, access: &Access) -> impl Iterator<Item = Time> + Clone {
        let loops = &self.graph.loops;
        let round = successors(access.within, |&inner| loops[inner].1);
        round.map(|within| loops[within].0).chain([access.time])
    }

    /// The other memories that may lie where this one does, if a copy stands for either.
    ///
    /// Two lie in one place only if both come from one memory, or from inputs that overlap. So a
    /// buffer that may be either of two does not make those two relatives.
    fn relatives(&self, changed: NodeId, copies: &Copies) -> Vec<NodeId> {
        let graph = self.graph;
        let mut places = closure([changed], |node| copies.sources(graph, node));
        places.retain(|&node| graph.as_memory(node).is_some());
        let near = places.iter().flat_map(|place| self.partners.get(place)).flatten();
        let mut relatives = closure(near.chain(&places).copied(), |node| {
            let users = self.users[node].iter().chain(copies.of.get(&node).into_iter().flatten());
            users.copied().filter(|&user| graph.nodes[user].since < self.last_change[changed])
        });
        let sharing = graph.memory(changed).sharing;
        relatives.retain(|&other| {
            other != changed
                && graph.as_memory(other).is_some_and(|it| sharing.or(it.sharing).is_some())
        });
        relatives
    }

    /// Joins each memory with its relatives, and so with theirs.
    fn families(&self, copies: &Copies) -> UnionFind<NodeId> {
        let mut families = UnionFind::new(self.graph.nodes.len());
        let sources = |node| copies.sources(self.graph, node);
        for node in closure(copies.original.keys().copied(), sources) {
            sources(node).for_each(|source| _ = families.union(node, source));
        }
        for (&input, partners) in &self.partners {
            partners.iter().for_each(|&partner| _ = families.union(input, partner));
        }
        families
    }

    /// The nodes that may stand for one of these.
    fn standing_for(&self, nodes: impl Iterator<Item = NodeId>) -> FxHashSet<NodeId> {
        closure(nodes, |node| self.users[node].iter().copied()).into_iter().collect()
    }

    fn lives(&self, memories: &[NodeId]) -> Lives {
        let lives = memories.iter().map(|&it| (self.graph.memory(it).born, self.last_use[it]));
        let (mut starts, mut ends): (Vec<_>, Vec<_>) =
            lives.filter(|(born, used)| born < used).unzip();
        starts.sort_unstable();
        ends.sort_unstable();
        Lives { starts, ends }
    }
}

impl Access {
    fn may_change(&self) -> bool {
        matches!(self.kind, AccessKind::Write | AccessKind::Free | AccessKind::Return)
    }
}

impl Copies {
    fn new(graph: &Aliasing, with_clones: bool) -> Copies {
        let mut copies = Copies { original: FxHashMap::default(), of: FxHashMap::default() };
        for &[original, copy] in &graph.shared {
            if with_clones || graph.memory(copy).sharing != Some(Sharing::Clone) {
                copies.original.insert(copy, original);
                copies.of.entry(original).or_default().push(copy);
            }
        }
        copies
    }

    /// What a node may stand for, or is a copy of.
    fn sources<'a>(
        &'a self,
        graph: &'a Aliasing,
        node: NodeId,
    ) -> impl Iterator<Item = NodeId> + 'a {
        graph.nodes[node].from.iter().chain(self.original.get(&node)).copied()
    }
}

impl Lives {
    /// How many begin before the moment, and are used after it.
    fn at(&self, moment: Time) -> usize {
        self.starts.partition_point(|&start| start < moment)
            - self.ends.partition_point(|&end| end <= moment)
    }
}
