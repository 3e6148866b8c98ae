//! Copies of the IR as it was before a pass. Copying is most of the cost of a pass that changes
//! nothing, so a copy is used for as long as it is true.

use super::{
    Fingerprint, Owned, Symbol, Table,
    api::{Address, Operation},
    owned::hecAppendCopy,
};
use mlir_sys::MlirOperation;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::{
    mem::ManuallyDrop,
    sync::{Arc, OnceLock},
};

/// A copy of an op that nothing changes, inside copies of its ancestors.
#[derive(Clone)]
pub struct Snapshot {
    /// It lives as long as the owner, so it is only lent out.
    op: Operation<'static>,
    _owner: Arc<Owned>,
}

/// Keeps the last copy of the outermost op. It is never destroyed with this value, because by then
/// its context is half gone.
#[derive(Default)]
pub struct Snapshots(ManuallyDrop<Mutex<Option<(Fingerprint, Snapshot)>>>);

/// A module as it was before its functions went to several threads. From then on, reading the
/// live callee of a function would be a data race.
pub struct Siblings {
    copy: Snapshot,
    table: OnceLock<Table<'static>>,
    /// A copy of each live op, as long as it is known to be true.
    current: Mutex<FxHashMap<Address, Snapshot>>,
}

impl Snapshot {
    pub fn of(op: Operation) -> Snapshot {
        Snapshot::among(op, &[])
    }

    /// A copy of `op` that has copies of `siblings` beside it.
    pub fn among(op: Operation, siblings: &[&Symbol]) -> Snapshot {
        let Some(parent) = op.parent() else {
            let copy = Owned::copy_of(op);
            let op = unsafe { Operation::from_raw(copy.op().raw()) };
            return Snapshot { op, _owner: Arc::new(copy) };
        };
        let shell = Snapshot::holding(parent, siblings);
        let op = unsafe { Operation::from_raw(hecAppendCopy(shell.op.raw(), op.raw())) };
        Snapshot { op, ..shell }
    }

    pub fn op(&self) -> Operation<'_> {
        self.op
    }

    /// A copy of `module` that holds copies of `ops` in place of its own.
    pub fn holding(module: Operation, ops: &[&Symbol]) -> Snapshot {
        unsafe {
            let shell = Operation::from_raw(hecCopyShell(module.raw()));
            for symbol in ops {
                hecAppendCopy(shell.raw(), symbol.op.raw());
            }
            let outermost = shell.ancestors().last().unwrap_or(shell);
            Snapshot { op: shell, _owner: Arc::new(Owned::from_raw(outermost.raw())) }
        }
    }
}

impl Snapshots {
    /// A copy of `op`, whose present fingerprint is `now`.
    pub fn of(&self, op: Operation, now: Fingerprint) -> Snapshot {
        if op.parent().is_some() {
            return Snapshot::of(op);
        }
        let mut kept = self.0.lock();
        kept.take_if(|(then, _)| *then != now);
        kept.get_or_insert_with(|| (now, Snapshot::of(op))).1.clone()
    }
}

impl Siblings {
    pub fn new(module: Operation, copy: Snapshot) -> Siblings {
        let copies = copy.op.children().map(|op| Snapshot { op, ..copy.clone() });
        let current = Mutex::new(module.children().map(Operation::address).zip(copies).collect());
        Siblings { copy, table: OnceLock::new(), current }
    }

    pub fn table(&self) -> &Table<'_> {
        self.table.get_or_init(|| Table::of(self.copy.op))
    }

    /// The copy of a live op, if it is still true. From now on it is taken to be stale.
    pub fn take(&self, op: Operation) -> Option<Snapshot> {
        self.current.lock().remove(&op.address())
    }

    /// Says that a pass left the op as `copy` has it.
    pub fn give_back(&self, op: Operation, copy: Snapshot) {
        self.current.lock().insert(op.address(), copy);
    }
}

// From passes/Snapshot.cpp.
unsafe extern "C" {
    fn hecCopyShell(op: MlirOperation) -> MlirOperation;
}
