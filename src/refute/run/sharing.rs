//! Copies that stand for shared memory: a tensor and its memref, or a clone and its original.
//!
//! A change to one of them leaves the others stale. Reading a stale tensor is undefined. What any
//! other stale buffer holds is open, so a run that reads one shows nothing.

use super::{Buffer, MemoryObject};
use crate::ir::{Sharing, Storage};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// A root's part in shared memory.
#[derive(Clone)]
pub struct Member {
    family: Rc<Family>,
    /// The family's counts as far as this root's cells show them.
    stores: u64,
    frees: u64,
    /// It has no memory of its own, so it ends with any other member.
    borrows: bool,
    /// It is a tensor that may as well have memory of its own.
    is_optional: bool,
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

/// Fails where a root would belong to two families.
pub fn share(original: &Buffer, copy: &Buffer, sharing: Sharing) -> Option<()> {
    let member = |buffer: &Buffer| buffer.root().borrow().member.clone();
    match (sharing, member(original), member(copy)) {
        (Sharing::Tensor | Sharing::Memref | Sharing::Clone, ..) => join(original, copy, sharing),
        (Sharing::InPlace, Some(_), Some(_)) => return None,
        (Sharing::InPlace, Some(member), None) => {
            copy.root().borrow_mut().member = Some(Member { is_optional: true, ..member });
        }
        (Sharing::Detached, ..) => copy.root().borrow_mut().member = None,
        (Sharing::Materialized, Some(a), Some(b)) if Rc::ptr_eq(&a.family, &b.family) => {
            a.family.is_loose.set(true);
        }
        (Sharing::InPlace | Sharing::Materialized, ..) => {}
    }
    Some(())
}

/// Whether two memrefs lie in one allocation, unless one has no memory of its own.
pub fn is_same<'a>(buffers: [&Buffer<'a>; 2]) -> Option<bool> {
    let roots = buffers.map(Buffer::root);
    let borrows = |root: &Rc<RefCell<MemoryObject>>| {
        root.borrow().member.as_ref().is_some_and(|it| it.borrows)
    };
    let is_same = Rc::ptr_eq(roots[0], roots[1]);
    (is_same || !roots.into_iter().any(borrows)).then_some(is_same)
}

fn join(original: &Buffer, copy: &Buffer, sharing: Sharing) {
    let root = &mut *original.root().borrow_mut();
    let borrows = root.storage == Some(Storage::Value);
    let member = root.member.get_or_insert_with(|| Member {
        family: Rc::default(),
        stores: 0,
        frees: 0,
        borrows,
        is_optional: false,
    });
    let is_clone = sharing == Sharing::Clone;
    if is_clone || member.is_optional || !original.is_whole() {
        member.family.is_loose.set(true);
    }
    let member = Member { borrows: !is_clone, is_optional: false, ..member.clone() };
    copy.root().borrow_mut().member = Some(member);
}

/// A copy of a tensor is made for an update, which MLIR may do in place.
pub fn update(original: &Buffer, copy: &Buffer) {
    if original.root().borrow().storage == Some(Storage::Value) {
        share(original, copy, Sharing::InPlace).expect("a new root has no family");
    }
}

impl MemoryObject<'_> {
    pub fn freshness(&self) -> Freshness {
        let Some(Member { family, stores, frees, borrows, is_optional }) = &self.member else {
            return Freshness::Current;
        };
        if family.stores.get() == *stores && (!borrows || family.frees.get() == *frees) {
            Freshness::Current
        } else if self.storage == Some(Storage::Value) && !is_optional && !family.is_loose.get() {
            Freshness::Undefined
        } else {
            Freshness::Open
        }
    }

    /// Whether a store to this root leaves the other one stale.
    pub fn outdates(&self, other: &MemoryObject) -> bool {
        let members = self.member.as_ref().zip(other.member.as_ref());
        members
            .is_some_and(|(own, other)| !own.is_optional && Rc::ptr_eq(&own.family, &other.family))
    }

    /// Tells the other members of a store. One that MLIR may or may not make is not `certain`.
    pub fn note_store(&mut self, certain: bool) {
        if let Some(Member { family, stores, is_optional: false, .. }) = &mut self.member {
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
