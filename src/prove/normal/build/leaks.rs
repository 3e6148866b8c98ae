//! Frees that the target may have lost.
//!
//! The target may drop an allocation, and may leave one that it adds unfreed. Nothing says which of
//! its allocations is which of the source's. So it may leave one of a type that the source frees only
//! if the two make the same allocations of that type, each once, and free the same ones.

use crate::{
    ir::{BufferType, Origin, Scalar},
    prove::{
        Stuck,
        arena::{Index, Root},
    },
    reason::{Equality, Reason},
};
use itertools::Itertools;

/// The allocations of one program on the heap, in the order of its text.
#[derive(Default)]
pub struct Heap {
    allocations: Vec<Allocation>,
    /// A buffer was freed that may be any of the allocations whose identity shows.
    frees_unknown: bool,
}

struct Allocation {
    /// `None` if it has a handle for a name.
    root: Option<Root>,
    kind: Kind,
    /// Its sizes, unless it stands in a loop or a branch.
    once: Option<Vec<Index>>,
    escapes: bool,
    fate: Fate,
    origin: Origin,
}

type Kind = (Scalar, Vec<Option<i64>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    /// On some runs at least.
    Freed,
    /// It is returned, reallocated, or only stands for other memory, so nobody owes a free.
    Exempt,
}

impl Heap {
    pub fn allocate(
        &mut self,
        root: Option<Root>,
        ty: &BufferType,
        once: Option<Vec<Index>>,
        escapes: bool,
        at: &Origin,
    ) {
        let (kind, origin) = ((ty.element, ty.shape.clone()), at.clone());
        self.allocations.push(Allocation { root, kind, once, escapes, fate: Fate::Kept, origin });
    }

    /// Settles the fate of an allocation. `None` is a buffer that is known only by a handle.
    pub fn settle(&mut self, root: Option<Root>, fate: Fate) {
        self.frees_unknown |= root.is_none() && fate == Fate::Freed;
        let named = self.allocations.iter_mut().rev().find(|it| root.is_some() && it.root == root);
        if let Some(allocation) = named.filter(|allocation| allocation.fate == Fate::Kept) {
            allocation.fate = fate;
        }
    }

    /// Fails if an allocation that `target` leaves may be one that this, the source, frees.
    pub fn compare(&self, target: &Heap) -> Result<(), Stuck> {
        let [before, after] = [self, target].map(|heap| heap.fates().into_group_map());
        let count = |side: usize, kind: &Kind, fate| {
            let fates = [&before, &after][side].get(kind).into_iter().flatten();
            fates.filter(|(other, _)| *other == fate).count()
        };
        let is_missed = |kind: &Kind| count(1, kind, Fate::Freed) < count(0, kind, Fate::Freed);
        let any_missed = before.keys().copied().any(is_missed);
        let is_alike = |kind: &Kind| {
            before[kind] == after[kind] && after[kind].iter().all(|(_, once)| once.is_some())
        };
        let may_leak = |kind: &Kind| {
            count(0, kind, Fate::Freed) > 0 && !is_alike(kind)
                // It may have changed its type too.
                || any_missed && count(1, kind, Fate::Kept) > count(0, kind, Fate::Kept)
        };
        let mut kept = target.allocations.iter().filter(|it| target.fate(it) == Fate::Kept);
        kept.find(|allocation| may_leak(&allocation.kind)).map_or(Ok(()), |allocation| {
            Err(Stuck::new(Reason::Unproved(Equality::Frees), Some(&allocation.origin)))
        })
    }

    fn fates(&self) -> impl Iterator<Item = (&Kind, (Fate, Option<&[Index]>))> {
        let fates =
            self.allocations.iter().map(|it| (&it.kind, (self.fate(it), it.once.as_deref())));
        fates.filter(|(_, (fate, _))| *fate != Fate::Exempt)
    }

    fn fate(&self, allocation: &Allocation) -> Fate {
        match allocation.fate {
            Fate::Kept if self.frees_unknown && allocation.escapes => Fate::Freed,
            fate => fate,
        }
    }
}
