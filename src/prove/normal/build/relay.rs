//! A loop that hands a new allocation to its next iteration.
//!
//! Only the next iteration can reach such a buffer, so it may as well make one of its own, with the same
//! contents. Then each allocation lives in one block, and its lifetime is followed like any other's.
//! What the loop carries is its initial memref until an iteration has run, and that buffer afterward.

use super::{
    Binding, Builder, Site,
    buffers::{Allocated, Base, Buffer, Placement},
    chosen::Chosen,
};
use crate::{
    ir::{BufferType, Storage},
    prove::{
        arena::{Guard, Root},
        normal::Action,
    },
};
use std::{cell::Cell, rc::Rc};

pub struct Relay {
    initial: Rc<Buffer>,
    ty: BufferType,
    /// It holds the contents between two iterations.
    baton: Root,
    /// That of the buffer which the body yields.
    placement: Cell<Placement>,
    site: Site,
}

impl Builder<'_> {
    /// `None` if an earlier build has found that the loop does something else.
    pub(super) fn relay(
        &mut self,
        initial: &Rc<Buffer>,
        ty: BufferType,
        site: Site,
    ) -> Option<Relay> {
        let is_seen = self.analysis.escaping.contains_key(&site);
        (ty.layout.is_none() && !is_seen && self.outlives_its_block(initial)).then_some(())?;
        let baton = self.arena.local(ty.element, initial.sizes.len());
        self.arena.set_sizes(self.side, baton, &initial.sizes);
        self.emit(Action::Alloc(baton));
        let placement = Placement { storage: Storage::Heap, alignment: None }.into();
        Some(Relay { initial: initial.clone(), ty, baton, placement, site })
    }

    /// The carried memref, where `has_run` says whether an iteration came before. Only the one that
    /// the loop gives at its end may be shown to other code.
    pub(super) fn receive(&mut self, relay: &Relay, has_run: &Guard, is_end: bool) -> Rc<Buffer> {
        let Relay { initial, ty, baton, .. } = relay;
        let mut site = relay.site.clone();
        if is_end {
            site.1 = format!("{} (after a loop)", site.1).into();
        }
        let escapes = self.analysis.escaping.contains_key(&site);
        let buffer = self.memref(site, initial.sizes.clone(), ty, relay.placement.get());
        self.heap.allocate(buffer.root(), ty, None, escapes, self.origin);
        buffer.root().inspect(|&root| self.heap.restrict(root, has_run));
        self.for_each_cell(&buffer.sizes, Vec::new(), &mut |this, cell| {
            let value = this.load(*baton, cell.clone());
            this.write(&buffer, cell, value)
        });
        match has_run.as_constant() {
            Some(true) => buffer,
            _ => {
                let chosen = Chosen { guard: has_run.clone(), arms: [buffer, initial.clone()] };
                initial.with_base(Base::Chosen(chosen))
            }
        }
    }

    /// Takes the contents of what an iteration yields, if that is a live allocation of its own which
    /// no other of the `yields` reaches.
    pub(super) fn hand_on(&mut self, relay: &Relay, buffer: &Buffer, yields: &[Binding]) {
        let reaches = |other: &&Binding| matches!(other, Binding::Buffer(it) if it.bottoms().iter().any(|it| it.base == buffer.base));
        let root = buffer.root().filter(|&root| self.arena.is_local(root));
        let placement =
            root.and_then(|root| self.allocations.get(&root)).and_then(|it| match &it.kind {
                Allocated::Memref(_, placement) => {
                    let is_own =
                        it.block == self.scope.block && !it.is_copy && self.rules_out(&it.freed);
                    (is_own && placement.storage == Storage::Heap).then_some(*placement)
                }
                _ => None,
            });
        let fits =
            buffer.sizes == relay.initial.sizes && yields.iter().filter(reaches).count() == 1;
        match placement.filter(|_| fits) {
            Some(placement) => {
                relay.placement.set(placement);
                self.copy(buffer, relay.baton);
                self.hand_over(buffer);
            }
            None => _ = self.analysis.irregular.insert(relay.site.clone()),
        }
    }
}
