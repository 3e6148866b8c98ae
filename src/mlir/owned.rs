//! Whole operations: owning, comparing, verifying and printing them.

use super::api::{Attribute, Operation, printed};
use mlir_sys::*;
use std::{ffi::c_void, ops::Deref};

/// An op in no block, destroyed with this value. It must not outlive its context.
#[derive(Debug)]
pub struct Owned(Operation);

/// A mention of a symbol in an attribute of `user`.
#[derive(Clone, Debug)]
pub struct Reference {
    pub symbol: String,
    pub user: Operation,
}

/// A hash that changes when an op is touched. It says nothing of two different ops.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64, u64);

// Checks only read the IR, and no pass changes an op while it is checked.
unsafe impl Send for Operation {}
unsafe impl Sync for Operation {}

impl Owned {
    /// # Safety
    /// `raw` must be in no block, and have no other owner.
    pub unsafe fn from_raw(raw: MlirOperation) -> Owned {
        Owned(unsafe { Operation::from_raw(raw) })
    }

    pub fn copy_of(op: Operation) -> Owned {
        unsafe { Owned::from_raw(mlirOperationClone(op.raw())) }
    }

    /// A new module that holds copies of `first` and `rest`.
    pub fn module_of(first: Operation, rest: impl Iterator<Item = Operation>) -> Owned {
        unsafe {
            let module = mlirModuleGetOperation(mlirModuleCreateEmpty(first.location().raw()));
            for op in rest.chain([first]) {
                hecAppendCopy(module, op.raw());
            }
            Owned::from_raw(module)
        }
    }
}

impl Deref for Owned {
    type Target = Operation;

    fn deref(&self) -> &Operation {
        &self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        unsafe { mlirOperationDestroy(self.0.raw()) }
    }
}

/// Whether the two lists differ in nothing but locations.
pub fn identical(left: &[Operation], right: &[Operation]) -> bool {
    let raw = |ops: &[Operation]| ops.iter().map(|op| op.raw()).collect::<Vec<_>>();
    left.len() == right.len()
        && unsafe { hecIdentical(raw(left).as_ptr(), raw(right).as_ptr(), left.len()) }
}

/// Whether the ops hold two elided constants that MLIR takes for one.
pub fn repeats_elided(ops: impl Iterator<Item = Operation>) -> bool {
    let raw = Vec::from_iter(ops.map(Operation::raw));
    unsafe { hecRepeatsElided(raw.as_ptr(), raw.len()) }
}

impl Operation {
    /// Runs MLIR's verifier, and reports nothing.
    pub fn is_valid(self) -> bool {
        unsafe { hecVerifyQuietly(self.raw()) }
    }

    pub fn fingerprint(self) -> Fingerprint {
        unsafe { hecFingerprint(self.raw()) }
    }

    pub fn is_symbol_table(self) -> bool {
        unsafe { hecIsSymbolTable(self.raw()) }
    }

    /// The symbols that this op and those inside it mention.
    pub fn references(self) -> Vec<Reference> {
        unsafe extern "C" fn add(user: MlirOperation, name: MlirAttribute, found: *mut c_void) {
            let (user, name) = unsafe { (Operation::from_raw(user), Attribute::from_raw(name)) };
            let found = unsafe { &mut *found.cast::<Vec<Reference>>() };
            found.extend(name.string().map(|symbol| Reference { symbol, user }));
        }
        let mut found = Vec::new();
        unsafe { hecVisitReferences(self.raw(), add, (&raw mut found).cast()) };
        found
    }

    /// The text of a file that holds this op, with nothing left out whatever the host's flags say.
    pub fn to_file(self) -> String {
        printed(|write, data| unsafe { hecPrintFile(self.raw(), write, data) })
    }
}

// From Compare.cpp, Constants.cpp, Context.cpp and Snapshot.cpp in passes/.
unsafe extern "C" {
    pub(super) fn hecAppendCopy(parent: MlirOperation, op: MlirOperation) -> MlirOperation;
    fn hecIdentical(left: *const MlirOperation, right: *const MlirOperation, count: usize) -> bool;
    fn hecFingerprint(op: MlirOperation) -> Fingerprint;
    fn hecIsSymbolTable(op: MlirOperation) -> bool;
    fn hecPrintFile(op: MlirOperation, write: MlirStringCallback, data: *mut c_void);
    fn hecRepeatsElided(roots: *const MlirOperation, count: usize) -> bool;
    fn hecVerifyQuietly(op: MlirOperation) -> bool;
    fn hecVisitReferences(
        root: MlirOperation,
        visit: unsafe extern "C" fn(MlirOperation, MlirAttribute, *mut c_void),
        data: *mut c_void,
    );
}
