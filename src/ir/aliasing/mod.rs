//! Which memory each buffer of a function may stand for, and when that memory is used.
//!
//! The analysis follows calls and assumes that every branch may be taken. The prover and the
//! refuter both take from it which inputs may overlap, so they agree on what an input is.

mod loans;
mod sharing;
mod walk;

pub use loans::Loan;
pub use sharing::Hazard;

use super::{Function, Module, Name, Origin, Sharing};
use crate::limits::Deadline;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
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
#[derive(Debug, Default)]
pub struct Aliasing {
    nodes: Vec<Node>,
    /// In the order of the text.
    accesses: Vec<Access>,
    /// Each copy that stands for shared memory, after its original.
    shared: Vec<[NodeId; 2]>,
    /// The start of each loop, and the loop round it.
    loops: Vec<(Time, Option<usize>)>,
    /// See [`Promises`](super::Promises).
    unaliased: Vec<NodeId>,
    apart: Vec<Vec<Member>>,
    /// The buffers that the function takes of its tensor arguments, outside loops and branches.
    loans: Vec<Loan>,
}

/// A [`Promised`](super::Promised) memref.
#[derive(Debug)]
struct Member {
    node: NodeId,
    origin: Origin,
    /// The promise holds for every input on which the function is defined.
    binds: bool,
}

type NodeId = usize;
/// Rises along the text.
type Time = usize;

/// Stands for all that external code may have seen.
const EXPOSED: NodeId = 0;

#[derive(Debug)]
struct Node {
    kind: NodeKind,
    /// What it may stand for, unless it is memory itself.
    from: Vec<NodeId>,
    /// No run has it before this time, which is that of the outermost loop round it.
    since: Time,
}

#[derive(Debug)]
enum NodeKind {
    Memory(Memory),
    Choice,
    ReadOnly,
    /// What an external call or an op without semantics gave.
    Unknown,
}

#[derive(Debug)]
struct Memory {
    outside: Option<Outside>,
    by_value: bool,
    born: Time,
    /// Set for a copy that stands for the memory of its original.
    sharing: Option<Sharing>,
}

#[derive(Debug)]
struct Access {
    node: NodeId,
    kind: AccessKind,
    origin: Origin,
    time: Time,
    /// The innermost loop round it.
    within: Option<usize>,
    /// Each run that returns makes it.
    is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug)]
pub enum TooLong {
    ForTheLimit,
    ForTheTime,
}

impl Aliasing {
    pub fn of(function: &Function, module: &Module, until: Deadline) -> Result<Aliasing, TooLong> {
        walk::analyze(function, module, until)
    }

    /// The pairs of memrefs whose overlap could make the two programs differ, and which nothing in
    /// the source says to be distinct. Two globals are always distinct.
    pub fn overlaps(source: &Aliasing, target: &Aliasing) -> Vec<Overlap> {
        let inputs = |kinds: &[AccessKind]| -> BTreeSet<Outside> {
            [source, target].into_iter().flat_map(|side| side.accessed(kinds)).collect()
        };
        let changed = inputs(&[AccessKind::Write, AccessKind::Free]);
        let used = &(&inputs(&[AccessKind::Read]) | &changed) - &source.unaliased();
        let mut apart = BTreeSet::new();
        let binding = source.apart.iter().map(|group| group.iter().filter(|member| member.binds));
        for (first, second) in binding.flat_map(Itertools::tuple_combinations) {
            let [first, second] = [first, second].map(|it| source.outside([it.node], false));
            apart.extend(first.iter().cartesian_product(&second).map(|(a, b)| pair(a, b)));
        }
        let pairs = used.iter().tuple_combinations().map(|(a, b)| pair(a, b));
        pairs
            .filter(|pair| matches!(pair[0], Outside::Argument(_)) && !apart.contains(pair))
            .filter(|pair| pair.iter().any(|buffer| changed.contains(buffer)))
            .collect()
    }

    /// The inputs that the text of a source says to overlap no other.
    pub fn unaliased(&self) -> BTreeSet<Outside> {
        self.outside(self.unaliased.iter().copied(), false)
    }

    /// An op that promises two buffers to be distinct, although they may not be.
    pub fn broken_promise(&self, overlaps: &[Overlap]) -> Option<&Origin> {
        let partners = self.partners(overlaps);
        let broken = self.apart.iter().find_map(|group| {
            let mut taken = FxHashSet::default();
            group.iter().find(|member| {
                let own = self.memories([member.node], true);
                let near = own.iter().flat_map(|memory| partners.get(memory)).flatten();
                let overlaps = near.chain(&own).any(|memory| taken.contains(memory));
                taken.extend(own);
                overlaps
            })
        });
        broken.map(|member| &member.origin)
    }

    /// For each input, those that it may overlap.
    fn partners(&self, overlaps: &[Overlap]) -> FxHashMap<NodeId, Vec<NodeId>> {
        let input = |node| Some((self.as_memory(node)?.outside.as_ref()?, node));
        let inputs: FxHashMap<_, _> = (0..self.nodes.len()).filter_map(input).collect();
        let mut partners = FxHashMap::<_, Vec<_>>::default();
        for [first, second] in overlaps {
            if let (Some(&first), Some(&second)) = (inputs.get(first), inputs.get(second)) {
                partners.entry(first).or_default().push(second);
                partners.entry(second).or_default().push(first);
            }
        }
        partners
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
    fn memories(&self, nodes: impl IntoIterator<Item = NodeId>, guess: bool) -> Vec<NodeId> {
        let mut reached = closure(nodes, |id| match self.nodes[id].kind {
            NodeKind::Unknown if !guess => [].iter().copied(),
            _ => self.nodes[id].from.iter().copied(),
        });
        reached.retain(|&node| self.as_memory(node).is_some());
        reached
    }

    fn memory(&self, node: NodeId) -> &Memory {
        self.as_memory(node).expect("it is memory")
    }

    fn as_memory(&self, node: NodeId) -> Option<&Memory> {
        match &self.nodes[node].kind {
            NodeKind::Memory(memory) => Some(memory),
            _ => None,
        }
    }
}

/// The starts, and all that any number of steps lead to.
fn closure<Next: IntoIterator<Item = NodeId>>(
    starts: impl IntoIterator<Item = NodeId>,
    step: impl Fn(NodeId) -> Next,
) -> Vec<NodeId> {
    let (mut pending, mut seen) = (Vec::from_iter(starts), FxHashSet::default());
    let mut reached = Vec::new();
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            reached.push(node);
            pending.extend(step(node));
        }
    }
    reached
}

fn pair(a: &Outside, b: &Outside) -> Overlap {
    [a.min(b).clone(), a.max(b).clone()]
}
