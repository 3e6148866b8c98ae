//! Notices a pass that changes a resource blob. The blobs belong to the context, so the copy of the
//! IR before the pass changes with them, and would be proved equivalent.
//!
//! A model's weights are large, so they are hashed once for each outermost pass, and not for each
//! function.

use super::Running;
use crate::{
    mlir::api::{Operation, text},
    report::Pass,
};
use itertools::Itertools;
use mlir_sys::{MlirOperation, MlirStringRef};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, ffi::c_void};

/// The name and the digest of each blob, by the address of its entry, which never moves.
type Digests = FxHashMap<usize, (String, u64)>;

#[derive(Default)]
pub struct Blobs {
    digests: Digests,
    /// The passes that were validated since the digests were taken.
    passes: BTreeSet<Pass>,
}

/// A blob that changed.
pub struct Edit {
    pub blob: String,
    /// The passes that may have done it, as one.
    pub passes: Pass,
}

impl Blobs {
    /// Notes a pass whose validation takes the blobs to stay as they are.
    pub(super) fn rely(&mut self, pass: &Running) {
        if !self.digests.is_empty() {
            self.passes.insert(pass.describe());
        }
    }

    /// Takes new digests, and returns an edit that spoils a validation since the last call. No pass
    /// may be running on another thread.
    pub fn look(&mut self, root: Operation) -> Option<Edit> {
        let old = std::mem::replace(&mut self.digests, digests(root));
        let passes = std::mem::take(&mut self.passes);
        let edited = old.iter().filter(|(entry, blob)| self.digests.get(entry) != Some(blob));
        let blob = edited.map(|(_, (name, _))| name.clone()).min()?;
        let passes = Pass {
            name: passes.iter().map(|pass| &pass.name).dedup().join(","),
            with_options: Some(passes.iter().flat_map(|pass| &pass.with_options).dedup().join(",")),
            ..passes.first()?.clone()
        };
        Some(Edit { blob, passes })
    }
}

fn digests(root: Operation) -> Digests {
    unsafe extern "C" fn add(entry: usize, name: MlirStringRef, digest: u64, found: *mut c_void) {
        unsafe { (*found.cast::<Digests>()).insert(entry, (text(name).into(), digest)) };
    }
    let mut found = Digests::default();
    unsafe { hecVisitBlobs(root.raw(), add, (&raw mut found).cast()) };
    found
}

// From passes/Snapshot.cpp.
unsafe extern "C" {
    fn hecVisitBlobs(
        op: MlirOperation,
        visit: unsafe extern "C" fn(usize, MlirStringRef, u64, *mut c_void),
        data: *mut c_void,
    );
}
