//! Frees that the target may have lost.
//!
//! The target may drop an allocation, and may leave one that it adds unfreed. Nothing says which of
//! its allocations is which of the source's. So it may leave one of a type that the source frees only
//! if the two make the same allocations of that type, each once, and free the same ones.

use crate::{
    ir::{BufferType, Cond, Origin, Scalar},
    prove::{
        Stuck,
        arena::{Guard, Index, Root},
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
    /// Where it is made, and neither freed nor handed on.
    left: Guard,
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
        self.allocations.push(Allocation {
            root,
            kind,
            once,
            escapes,
            fate: Fate::Kept,
            left: true.into(),
            origin,
        });
    }

    /// Settles the fate of an allocation, for certain on a path. `None` is a buffer that is known only
    /// by a handle.
    pub fn settle(&mut self, root: Option<Root>, fate: Fate, path: &Guard) {
        self.frees_unknown |= root.is_none() && fate == Fate::Freed;
        if let Some(allocation) = root.and_then(|root| self.named(root)) {
            if allocation.fate == Fate::Kept || fate == Fate::Freed && allocation.may_be_left() {
                allocation.fate = fate;
            }
            allocation.left = Cond::all([allocation.left.clone(), !path.clone()]);
        }
    }

    /// Notes that an allocation is made only where the guard holds.
    pub fn restrict(&mut self, root: Root, guard: &Guard) {
        if let Some(allocation) = self.named(root) {
            allocation.left = Cond::all([allocation.left.clone(), guard.clone()]);
        }
    }

    /// Makes each condition under which a buffer is left `false` if it is impossible.
    pub fn conclude(&mut self, is_impossible: impl Fn(&Guard) -> bool) {
        let settled = self
            .allocations
            .iter_mut()
            .filter(|it| it.fate != Fate::Kept && is_impossible(&it.left));
        settled.for_each(|allocation| allocation.left = false.into());
    }

    fn named(&mut self, root: Root) -> Option<&mut Allocation> {
        self.allocations.iter_mut().rev().find(|allocation| allocation.root == Some(root))
    }

    /// Fails if an allocation that `target` leaves may be one that this, the source, frees.
    pub fn compare(&self, target: &Heap) -> Result<(), Stuck> {
        let [before, after] = [self, target].map(|heap| heap.fates().into_group_map());
        let count = |side: usize, kind: &Kind, fate| {
            let fates = [&before, &after][side].get(kind).into_iter().flatten();
            fates.filter(|(other, ..)| *other == fate).count()
        };
        let is_missed = |kind: &Kind| count(1, kind, Fate::Freed) < count(0, kind, Fate::Freed);
        let any_missed = before.keys().copied().any(is_missed);
        let is_alike = |kind: &Kind| {
            before[kind] == after[kind] && after[kind].iter().all(|(_, once, _)| once.is_some())
        };
        let may_leak = |kind: &Kind| {
            count(0, kind, Fate::Freed) > 0 && !is_alike(kind)
                // It may have changed its type too.
                || any_missed && target.count_kept(kind) > self.count_kept(kind)
        };
        let mut kept = target.allocations.iter().filter(|it| target.may_keep(it));
        kept.find(|allocation| may_leak(&allocation.kind)).map_or(Ok(()), |allocation| {
            Err(Stuck::new(Reason::Unproved(Equality::Frees), Some(&allocation.origin)))
        })
    }

    /// Each allocation that is not handed on: its fate, its sizes, and where it is left.
    fn fates(&self) -> impl Iterator<Item = (&Kind, (Fate, Option<&[Index]>, &Guard))> {
        let owed =
            self.allocations.iter().filter(|it| self.fate(it) != Fate::Exempt || self.may_keep(it));
        owed.map(|it| (&it.kind, (self.fate(it), it.once.as_deref(), &it.left)))
    }

    fn count_kept(&self, kind: &Kind) -> usize {
        self.allocations.iter().filter(|it| it.kind == *kind && self.may_keep(it)).count()
    }

    /// Each free of a buffer that has a handle for a name is an event, which both programs must have.
    fn may_keep(&self, allocation: &Allocation) -> bool {
        allocation.may_be_left() && (allocation.root.is_some() || !self.frees_unknown)
    }

    fn fate(&self, allocation: &Allocation) -> Fate {
        if self.frees_unknown && allocation.escapes { Fate::Freed } else { allocation.fate }
    }
}

impl Allocation {
    fn may_be_left(&self) -> bool {
        self.left.as_constant() != Some(false)
    }
}
