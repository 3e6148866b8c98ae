//! Which memory each buffer of a function may stand for, and when that memory is used.
//!
//! The analysis follows calls and assumes that every branch may be taken. The prover and the
//! refuter both take from it which inputs may overlap, so they agree on what an input is.

mod sharing;
mod walk;

pub use sharing::Hazard;

use super::{Function, Module, Name, Origin, Sharing};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Memory that a function does not allocate itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outside {
    Argument(usize),
    Global(Name),
}

/// Two buffers that may have cells in common.
pub type Overlap = [Outside; 2];

/// A graph from each buffer value to the memory that it may stand for.
pub struct Aliasing<'a> {
    nodes: Vec<Node>,
    /// In the order of the text.
    accesses: Vec<Access<'a>>,
    /// Each copy that stands for shared memory, after its original.
    shared: Vec<[NodeId; 2]>,
    /// The start of each loop, and the loop round it.
    loops: Vec<(Time, Option<usize>)>,
    /// See [`Promises`](super::Promises).
    unaliased: Vec<NodeId>,
    apart: Vec<Vec<Member<'a>>>,
}

/// A [`Promised`](super::Promised) memref.
struct Member<'a> {
    node: NodeId,
    origin: &'a Origin,
    /// The promise holds for every input on which the function is defined.
    binds: bool,
}

type NodeId = usize;
/// Rises along the text.
type Time = usize;

struct Node {
    kind: NodeKind,
    /// What it may stand for, unless it is memory itself.
    from: Vec<NodeId>,
}

enum NodeKind {
    Memory(Memory),
    Choice,
    ReadOnly,
    /// What an external call or an op without semantics gave.
    Unknown,
}

struct Memory {
    outside: Option<Outside>,
    by_value: bool,
    born: Time,
    /// Set for a copy that stands for the memory of its original.
    sharing: Option<Sharing>,
}

struct Access<'a> {
    node: NodeId,
    kind: AccessKind,
    origin: &'a Origin,
    time: Time,
    /// The innermost loop round it.
    within: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AccessKind {
    Read,
    /// The cells are taken over as a memref, so later stores to them show.
    Borrow,
    Write,
    Free,
    /// The caller can see it afterward.
    Outlive,
    /// The caller is given a memref, and may store to it.
    Return,
}

/// The function is too long once its calls are inlined.
#[derive(Debug)]
pub struct TooLong;

impl<'a> Aliasing<'a> {
    pub fn of(function: &'a Function, module: &'a Module) -> Result<Aliasing<'a>, TooLong> {
        walk::analyze(function, module)
    }

    /// The pairs of memrefs whose overlap could make the two programs differ, and which nothing in
    /// the source says to be distinct. Two globals are always distinct.
    pub fn overlaps(source: &Aliasing, target: &Aliasing) -> Vec<Overlap> {
        let inputs = |kinds: &[AccessKind]| -> BTreeSet<Outside> {
            [source, target].into_iter().flat_map(|side| side.accessed(kinds)).collect()
        };
        let changed = inputs(&[AccessKind::Write, AccessKind::Free]);
        let unaliased = source.outside(source.unaliased.iter().copied(), false);
        let used = &(&inputs(&[AccessKind::Read]) | &changed) - &unaliased;
        let mut apart = BTreeSet::new();
        for (first, second) in source.promised_pairs().filter(|(a, b)| a.binds && b.binds) {
            let [first, second] = [first, second].map(|it| source.outside([it.node], false));
            apart.extend(first.iter().cartesian_product(&second).map(|(a, b)| pair(a, b)));
        }
        let pairs = used.iter().tuple_combinations().map(|(a, b)| pair(a, b));
        pairs
            .filter(|pair| matches!(pair[0], Outside::Argument(_)) && !apart.contains(pair))
            .filter(|pair| pair.iter().any(|buffer| changed.contains(buffer)))
            .collect()
    }

    /// An op that promises two buffers to be distinct, although they may not be.
    pub fn broken_promise(&self, overlaps: &[Overlap]) -> Option<&'a Origin> {
        let may_overlap = |(first, second): &(&Member, &Member)| {
            let [first, second] = [first, second].map(|it| self.memories([it.node], true));
            first.iter().cartesian_product(&second).any(|(&a, &b)| {
                let inputs = self.memory(a).outside.as_ref().zip(self.memory(b).outside.as_ref());
                a == b || inputs.is_some_and(|(a, b)| overlaps.contains(&pair(a, b)))
            })
        };
        self.promised_pairs().find(may_overlap).map(|(_, second)| second.origin)
    }

    fn promised_pairs(&self) -> impl Iterator<Item = (&Member<'a>, &Member<'a>)> {
        self.apart.iter().flat_map(|group| group.iter().tuple_combinations())
    }

    fn accessed(&self, kinds: &[AccessKind]) -> BTreeSet<Outside> {
        let accesses = self.accesses.iter().filter(|access| kinds.contains(&access.kind));
        self.outside(accesses.map(|access| access.node), true)
    }

    /// The memrefs from outside that the nodes may stand for.
    fn outside(&self, nodes: impl IntoIterator<Item = NodeId>, guess: bool) -> BTreeSet<Outside> {
        let memories = self.memories(nodes, guess).into_iter().map(|node| self.memory(node));
        memories.filter(|memory| !memory.by_value).filter_map(|m| m.outside.clone()).collect()
    }

    /// The memory that the nodes may stand for. Only with `guess` is an unknown buffer taken for
    /// all that its maker could see.
    fn memories(&self, nodes: impl IntoIterator<Item = NodeId>, guess: bool) -> BTreeSet<NodeId> {
        let mut reached = self.reach(nodes, guess);
        reached.retain(|&node| matches!(self.nodes[node].kind, NodeKind::Memory(_)));
        reached
    }

    fn reach(&self, nodes: impl IntoIterator<Item = NodeId>, guess: bool) -> BTreeSet<NodeId> {
        let (mut pending, mut seen) = (Vec::from_iter(nodes), BTreeSet::new());
        while let Some(id) = pending.pop() {
            let node = &self.nodes[id];
            if seen.insert(id) && (guess || !matches!(node.kind, NodeKind::Unknown)) {
                pending.extend(&node.from);
            }
        }
        seen
    }

    fn memory(&self, node: NodeId) -> &Memory {
        let NodeKind::Memory(memory) = &self.nodes[node].kind else { unreachable!("it is memory") };
        memory
    }
}

fn pair(a: &Outside, b: &Outside) -> Overlap {
    [a.min(b).clone(), a.max(b).clone()]
}
