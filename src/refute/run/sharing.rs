//! Copies that stand for shared memory: a tensor and its memref, or a clone and its original.
//!
//! A change to one of them leaves the others stale. Reading a stale tensor is undefined. What any
//! other stale buffer holds is open, so a run that reads one shows nothing.

use super::memory::{Buffer, Root};
use crate::ir::{Sharing, Storage};
use std::{cell::Cell, rc::Rc};

/// A root's part in shared memory.
#[derive(Clone)]
pub struct Member {
    family: Rc<Family>,
    /// The family's counts as far as this root's cells show them.
    stores: u64,
    frees: u64,
    /// It has no memory of its own, so it ends with any other member.
    borrows: bool,
}

#[derive(Default)]
struct Family {
    stores: Cell<u64>,
    frees: Cell<u64>,
    /// The members need not have all cells in common.
    is_loose: Cell<bool>,
}

/// What a read of a root finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    Current,
    Undefined,
    Open,
}

pub fn share(original: &Buffer, copy: &Buffer, sharing: Sharing) {
    let root = &mut *original.root().borrow_mut();
    let borrows = root.storage == Some(Storage::Value);
    let member = root.member.get_or_insert_with(|| Member {
        family: Rc::default(),
        stores: 0,
        frees: 0,
        borrows,
    });
    let is_clone = sharing == Sharing::Clone;
    if is_clone || !original.is_whole() {
        member.family.is_loose.set(true);
    }
    copy.root().borrow_mut().member = Some(Member { borrows: !is_clone, ..member.clone() });
}

impl Root<'_> {
    pub fn freshness(&self) -> Freshness {
        let Some(Member { family, stores, frees, borrows }) = &self.member else {
            return Freshness::Current;
        };
        if family.stores.get() == *stores && (!borrows || family.frees.get() == *frees) {
            Freshness::Current
        } else if self.storage == Some(Storage::Value) && !family.is_loose.get() {
            Freshness::Undefined
        } else {
            Freshness::Open
        }
    }

    /// Tells the other members of a store. One that MLIR may or may not make is not `certain`.
    pub fn note_store(&mut self, certain: bool) {
        if let Some(Member { family, stores, .. }) = &mut self.member {
            *stores += 1;
            family.stores.update(|stores| stores + 1);
            family.is_loose.update(|is_loose| is_loose || !certain);
        }
    }

    /// Ends the root's life.
    pub fn end(&mut self) {
        self.live = false;
        if let Some(Member { family, borrows, .. }) = &self.member {
            // What a borrower frees is the memory of another, whose cells are then lost too.
            let count = if *borrows { &family.stores } else { &family.frees };
            count.update(|count| count + 1);
        }
    }
}
