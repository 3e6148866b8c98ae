//! Which buffers are one allocation, as deallocation asks.
//!
//! Its lowering asks by comparing addresses, which a helper function finds in small arrays. So such a
//! function is unrolled, and the cells of those arrays are followed. An address that gets to anything
//! but a comparison shows, and the next build takes it for an op without semantics.

use super::{
    Binding, Builder, Built,
    buffers::{Allocated, Base, Buffer},
    leaks::Fate,
};
use crate::{
    ir::{Flags, For, IntPredicate, Op, Scalar, Share, Sharing, Storage, Term},
    problem::Side,
    prove::{
        arena::{Index, Root},
        normal::{Nature, prune, terms_of},
    },
};
use itertools::iproduct;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The most iterations of a loop over addresses.
const MAX_UNROLLED: i128 = 512;

#[derive(Default)]
pub struct Addresses {
    owners: FxHashMap<Term, Rc<Buffer>>,
    /// What the cells of small arrays hold, since the first address was taken.
    cells: FxHashMap<Root, FxHashMap<i128, Term>>,
    /// The present function was given an array of addresses.
    pub unrolls: bool,
}

impl<'a> Builder<'a> {
    /// Whether two memrefs lie in one allocation.
    pub(super) fn same(&mut self, buffers: [&Buffer; 2]) -> Term {
        let bottoms = buffers.map(Buffer::bottom);
        for (one, other) in [(bottoms[0], bottoms[1]), (bottoms[1], bottoms[0])] {
            if let Base::Chosen(chosen) = &one.base {
                return self.by_arms(chosen, &mut |this, arm| this.same([arm, other]));
            }
        }
        if let Some(same) = self.evidently_same(bottoms) {
            return self.arena.int(same.into(), Scalar::BOOL);
        }
        let mut handles = bottoms.map(|bottom| self.handle(bottom, false));
        handles.sort();
        self.arena.apply("same allocation", &handles, Scalar::BOOL, false)
    }

    pub(super) fn share(&mut self, &Share { original, copy, sharing }: &Share) {
        let (Binding::Buffer(copy), original) =
            (self.binding(copy), self.binding(original).clone())
        else {
            return;
        };
        let root = copy.root();
        let Some(allocation) = root.and_then(|root| self.allocations.get_mut(&root)) else {
            return;
        };
        match (sharing, original) {
            (Sharing::Memref, _) => {
                allocation.is_copy = true;
                self.heap.settle(root, Fate::Exempt, &true.into());
            }
            (Sharing::Clone, Binding::Buffer(original)) => allocation.clone_of = Some(original),
            _ => {}
        }
    }

    /// Where the source returns memory of its caller's, the target may return a clone of it. The
    /// alias analysis has shown that the two still hold the same.
    pub(super) fn uncloned(
        &mut self,
        position: usize,
        result: &Binding,
        borrowed: &mut Vec<usize>,
    ) -> Binding {
        let Binding::Buffer(buffer) = result else { return result.clone() };
        if self.side == Side::Source {
            let is_borrowed = |root| self.is_global(root) || !self.allocations.contains_key(&root);
            borrowed.extend(buffer.bottom().root().is_some_and(is_borrowed).then_some(position));
        }
        let live = buffer
            .root()
            .and_then(|root| self.allocations.get(&root))
            .filter(|it| it.life.1.is_none());
        let is_plain =
            !self.analysis.reenters && !self.analysis.opaque_memory && !self.freed_unseen;
        match live.and_then(|allocation| allocation.clone_of.clone()) {
            Some(original) if is_plain && borrowed.contains(&position) => {
                self.hand_over(buffer);
                Binding::Buffer(original)
            }
            _ => result.clone(),
        }
    }

    pub(super) fn address(&mut self, buffer: Rc<Buffer>) -> Term {
        let unknown = self.unknown_function("address".into(), Nature::Choice, vec![], vec![]);
        let address = self.arena.apply("result0", &[unknown], Scalar::Index, false);
        self.addresses.owners.insert(address, buffer);
        address
    }

    /// The result of an op that tests two addresses for equality.
    pub(super) fn compare_addresses(&mut self, op: Op, operands: &[Term]) -> Option<Term> {
        let Op::CmpI(predicate @ (IntPredicate::Eq | IntPredicate::Ne)) = op else { return None };
        let [left, right] = [0, 1].map(|at| self.addresses.owners.get(&operands[at]).cloned());
        let buffers = [left?, right?];
        let [left, right] = buffers.each_ref().map(|buffer| buffer.bottoms());
        iproduct!(left, right)
            .all(|(a, b)| self.has_own_address(a, b) && self.has_own_address(b, a))
            .then_some(())?;
        let same = self.same([&buffers[0], &buffers[1]]);
        let flip = self.arena.int((predicate == IntPredicate::Ne).into(), Scalar::BOOL);
        Some(self.arena.op(Op::Xor, Flags::empty(), &[same, flip], Scalar::BOOL))
    }

    /// Learns whether anything depends on an address itself.
    pub(super) fn trace_addresses(&mut self) {
        if !self.addresses.owners.is_empty() {
            let mut steps = self.steps.clone();
            prune(self.arena, &mut steps);
            let is_address = |term: &Term| self.addresses.owners.contains_key(term);
            self.analysis.shows_addresses |= terms_of(self.arena, &steps).iter().any(is_address);
        }
    }

    pub(super) fn holds_addresses(&self, binding: &Binding) -> bool {
        let Binding::Buffer(buffer) = binding else { return false };
        let cells = buffer.root().and_then(|root| self.addresses.cells.get(&root));
        cells.is_some_and(|cells| cells.values().any(|it| self.addresses.owners.contains_key(it)))
    }

    /// Runs the iterations of a loop one by one, if it is a short one over addresses.
    pub(super) fn unrolled(
        &mut self,
        counted: &'a For,
        bounds: &[Index; 3],
    ) -> Option<Built<Vec<Binding>>> {
        let [lower, upper, step] = bounds.each_ref().map(Index::as_constant);
        let is_short = lower == Some(0) && step == Some(1) && upper? <= MAX_UNROLLED;
        (self.addresses.unrolls && is_short && !counted.parallel).then_some(())?;
        Some((0..upper?).try_fold(self.bindings(&counted.initial), |mut carried, counter| {
            carried.insert(0, Binding::Scalar(self.arena.int(counter, Scalar::Index)));
            self.block(&counted.body, &carried)
        }))
    }

    /// Follows a store that happens whenever the allocation does. Any other ends what is known.
    pub(super) fn note_cell(&mut self, root: Root, subscripts: &[Index], value: Term) {
        if self.addresses.owners.is_empty() || !self.arena.is_local(root) {
            return;
        }
        let is_certain = self.allocations.get(&root).is_some_and(|it| it.block == self.scope.block);
        match only_constant(subscripts).filter(|_| is_certain) {
            Some(at) => _ = self.addresses.cells.entry(root).or_default().insert(at, value),
            None => _ = self.addresses.cells.remove(&root),
        }
    }

    /// An inner loop may store to a cell later in its text, so it knows none.
    pub(super) fn known_cell(&self, root: Root, subscripts: &[Index]) -> Option<Term> {
        let value = self.addresses.cells.get(&root)?.get(&only_constant(subscripts)?)?;
        (self.allocations[&root].block == self.scope.block).then_some(*value)
    }

    fn evidently_same(&self, bottoms: [&Buffer; 2]) -> Option<bool> {
        let is_new = |buffer: &Buffer| match buffer.base {
            Base::Handle(handle) => self.received.contains(&handle),
            _ => self.own_allocation(buffer).is_some(),
        };
        // What a handle stands for is exposed, and a copy may stand for any memory at all.
        let is_apart = |new: &Buffer, other: &Buffer| match other.root() {
            Some(root) => is_new(new) && self.allocations.get(&root).is_none_or(|it| !it.is_copy),
            None => is_new(new) && is_new(other) || self.is_private(new),
        };
        let [left, right] = bottoms;
        if left.base == right.base {
            return Some(true);
        }
        (is_apart(left, right) || is_apart(right, left)).then_some(false)
    }

    /// Where the buffer lies, if this program has allocated it.
    fn own_allocation(&self, buffer: &Buffer) -> Option<Storage> {
        match self.allocations.get(&buffer.root()?).filter(|it| !it.is_copy)?.kind {
            Allocated::Memref(_, placement) => Some(placement.storage),
            Allocated::Tensor | Allocated::Constant(..) => None,
        }
    }

    fn is_private(&self, buffer: &Buffer) -> bool {
        self.own_allocation(buffer).is_some()
            && buffer.root().is_some_and(|it| self.arena.is_local(it))
    }

    /// The address of a freed buffer may be given to a later one, and an empty one on the stack takes
    /// no room.
    fn has_own_address(&self, buffer: &Buffer, other: &Buffer) -> bool {
        let life = |it: &Buffer| match it.root() {
            Some(root) => self.allocations.get(&root).map_or((0, None), |known| known.life),
            None => (usize::MAX, self.dangling.then_some(0)),
        };
        let has_cells = buffer.sizes.iter().all(|size| size.as_constant() > Some(0));
        life(buffer).1.is_none_or(|death| death > life(other).0)
            && !(self.analysis.opaque_memory || self.freed_unseen)
            && (has_cells || self.own_allocation(buffer) != Some(Storage::Stack))
    }
}

fn only_constant(subscripts: &[Index]) -> Option<i128> {
    if let [subscript] = subscripts { subscript.as_constant() } else { None }
}
