//! The end of a buffer's life.
//!
//! Where it cannot be followed, the source's is dropped, which only removes undefined behavior. If
//! the target has such a one, it is an event on both sides, as is each access that may come too late.

use super::{
    Binding, Builder, Built,
    buffers::{Allocated, Buffer, Placement},
};
use crate::{
    ir::{Storage, Type, Value},
    problem::Side,
    prove::arena::{Role, Root},
    reason::Feature,
};
use itertools::Itertools;

impl Builder<'_> {
    /// A `dealloc` in the block of its allocation is followed exactly.
    pub(super) fn free(&mut self, buffer: &Buffer) {
        let (buffer, block) = (buffer.allocation(), self.scope.block);
        let own = buffer.root().filter(|root| {
            self.allocations.get(root).is_some_and(|known| {
                known.block == block
                    && matches!(
                        known.kind,
                        Allocated::Memref(_, Placement { storage: Storage::Heap, .. })
                    )
            })
        });
        if let Some(root) = own {
            self.require_live(root, "a buffer is freed twice");
            self.allocations.entry(root).and_modify(|allocation| allocation.freed = true);
            if self.escaped.contains(&(root, true)) && self.side == Side::Target {
                self.dangling = true;
                self.intact.clear();
            }
            return;
        }
        self.analysis.opaque_memory |= self.side == Side::Target;
        if self.analysis.opaque_memory {
            let handle = self.handle(buffer, true);
            self.event("dealloc".into(), vec![handle], Vec::new(), true);
        }
    }

    /// Follows an event that may free any exposed buffer.
    pub(super) fn free_unseen(&mut self) {
        self.freed_unseen |= self.side == Side::Target;
        // In a loop, an access that was built earlier may run later.
        self.analysis.opaque_memory |= self.freed_unseen && self.scope.level != 0;
    }

    /// Holds the target to keep each exposed allocation that the source leaves to the caller.
    pub(super) fn compare_survivors(&self, freed_by_source: &mut Vec<Root>) -> Built {
        let exposed = self.escaped.iter().filter(|(_, exposed)| *exposed).map(|(root, _)| *root);
        let mut freed = exposed.filter(|root| self.allocations[root].freed);
        if self.side == Side::Source {
            freed_by_source.extend(freed);
            return Ok(());
        }
        let function = self.program.function;
        let hides_address = |value: &Value| match function.type_of(*value) {
            Type::Scalar(_) => false,
            Type::Buffer(ty) => !ty.by_value && self.analysis.reenters,
            Type::Opaque(_) => true,
        };
        let may_outlive = self.leaks_addresses || function.body.yields.iter().any(hides_address);
        if may_outlive && freed.any(|root| !freed_by_source.contains(&root)) {
            return Err(self.stuck(Feature::ReachableFree));
        }
        Ok(())
    }

    /// Ends the stack buffers of the present call.
    pub(super) fn free_stack(&mut self) {
        let roots = std::mem::take(&mut self.frame.stack_roots);
        for root in &roots {
            self.allocations.entry(*root).and_modify(|allocation| allocation.freed = true);
        }
        if !self.frame.exposes_stack || self.callers.is_empty() {
            return;
        }
        self.analysis.stack_events |= self.side == Side::Target;
        if self.analysis.stack_events {
            // A buffer that has a handle for a name has this depth in the event that made it.
            let exposed = self.escaped.iter().positions(|(root, _)| roots.contains(root));
            let name = format!("end of stack {} [{}]", self.callers.len(), exposed.format(", "));
            self.event(name.into(), Vec::new(), Vec::new(), false);
        }
    }

    /// Whether no value can stand for a freed buffer unseen. A root shows that by itself.
    pub(super) fn are_intact(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| match self.binding(value) {
            Binding::Buffer(buffer) => buffer.bottom().root().is_some(),
            Binding::Scalar(term) => {
                self.frame.function.type_of(value).scalar().is_some() || self.intact.contains(term)
            }
        })
    }

    pub(super) fn require_live(&mut self, root: Root, failure: &'static str) {
        if self.allocations.get(&root).is_some_and(|allocation| allocation.freed) {
            self.require(false.into(), failure);
        }
        self.analysis.opaque_memory |= self.freed_unseen
            && !self.is_global(root)
            && (self.analysis.exposed.contains(&root) || self.escaped.contains(&(root, true)));
    }

    pub(super) fn is_global(&self, root: Root) -> bool {
        let kind = self.allocations.get(&root).map(|allocation| &allocation.kind);
        matches!(self.arena.info(root).role, Role::Global(_))
            || matches!(kind, Some(Allocated::Constant(..)))
    }
}
