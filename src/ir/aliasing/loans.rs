//! Tensor arguments that both programs update in place, as a model does with its cache.
//!
//! A caller may read its tensor again, so a store to the buffer under it is a hazard. But if the
//! source stores there on every run, such a caller is undefined already. The argument is then as
//! good as a memref: all that can show is what is left in the buffer, and the prover compares that.

use super::{AccessKind, Aliasing, EXPOSED, NodeId};
use crate::ir::{Origin, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// A buffer whose final contents are those of a tensor argument.
#[derive(Clone, Copy, Debug)]
pub struct Loan {
    pub position: usize,
    pub buffer: Value,
    /// The memory of the argument, and that of the buffer.
    pub(super) nodes: [NodeId; 2],
}

impl Aliasing {
    /// The loans of the source and of the target, which are of the same arguments.
    pub fn loans(source: &Aliasing, target: &Aliasing) -> (Vec<Loan>, Vec<Loan>) {
        let in_target = target.written_loans(false);
        let pairs = source.written_loans(true).into_iter().filter_map(|loan| {
            Some((loan, *in_target.iter().find(|other| other.position == loan.position)?))
        });
        pairs.unzip()
    }

    /// A read of a tensor argument after a store to its buffer, if each run that returns makes both.
    pub fn certain_stale_read(&self) -> Option<&Origin> {
        let tensors = FxHashMap::from_iter(self.loans.iter().map(|it| (it.nodes[1], it.nodes[0])));
        let mut stale = FxHashSet::<NodeId>::default();
        let read = self.accesses.iter().filter(|access| access.is_certain).find(|access| {
            stale.extend(tensors.get(&access.node).filter(|_| access.kind == AccessKind::Write));
            access.kind == AccessKind::Read && stale.contains(&access.node)
        });
        read.map(|access| &access.origin)
    }

    /// One for each argument at most. Only its contents are compared, so it must outlive the
    /// function, and no other code may learn its address.
    fn written_loans(&self, certainly: bool) -> Vec<Loan> {
        let of = |kind| self.accesses.iter().filter(move |access| access.kind == kind);
        let stores = of(AccessKind::Write).filter(|store| store.is_certain || !certainly);
        let written = FxHashSet::from_iter(stores.map(|store| store.node));
        let ends = of(AccessKind::Free).chain(of(AccessKind::Return)).map(|access| access.node);
        let lost = FxHashSet::from_iter(self.memories(ends.chain([EXPOSED]), true));
        let is_kept =
            |loan: &Loan| written.contains(&loan.nodes[1]) && !lost.contains(&loan.nodes[1]);
        self.loans.iter().copied().filter(is_kept).unique_by(|loan| loan.position).collect()
    }
}
