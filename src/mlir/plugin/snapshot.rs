//! Copies of the IR as it was before a pass. Copying is most of the cost of a pass that changes
//! nothing, so a copy is used for as long as it is true.

use super::lock;
use crate::mlir::{Fingerprint, Owned, Table, api::Operation};
use rustc_hash::FxHashMap;
use std::{
    mem::ManuallyDrop,
    sync::{Mutex, OnceLock},
};

/// Keeps the last copy of the outermost op. It is never destroyed with this value, because by then
/// its context is half gone.
#[derive(Default)]
pub struct Snapshots(ManuallyDrop<Mutex<Option<(Fingerprint, Owned)>>>);

/// A module as it was before its functions went to several threads. From then on, reading the
/// live callee of a function would be a data race.
pub struct Siblings {
    copy: Operation,
    table: OnceLock<Table>,
    /// The copy of each live op that no pass has changed yet.
    unchanged: Mutex<FxHashMap<Operation, Operation>>,
}

impl Snapshots {
    /// Lends `work` a copy of `op`, whose present fingerprint is `now`.
    pub fn lend<T>(&self, op: Operation, now: Fingerprint, work: impl FnOnce(Operation) -> T) -> T {
        if op.parent().is_some() {
            return work(*Owned::copy_of(op));
        }
        let kept = lock(&self.0).take().filter(|(then, _)| *then == now);
        let copy = kept.map_or_else(|| Owned::copy_of(op), |(_, copy)| copy);
        let result = work(*copy);
        *lock(&self.0) = Some((now, copy));
        result
    }
}

impl Siblings {
    /// `copy` must outlive the result.
    pub fn new(module: Operation, copy: Operation) -> Siblings {
        let unchanged = Mutex::new(module.children().zip(copy.children()).collect());
        Siblings { copy, table: OnceLock::new(), unchanged }
    }

    pub fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::of(self.copy))
    }

    /// The copy of a live op, if it is still true. From now on it is taken to be stale.
    pub fn take(&self, op: Operation) -> Option<Operation> {
        lock(&self.unchanged).remove(&op)
    }

    /// Says that the copy from [`Siblings::take`] is still true.
    pub fn give_back(&self, op: Operation, copy: Operation) {
        lock(&self.unchanged).insert(op, copy);
    }
}
