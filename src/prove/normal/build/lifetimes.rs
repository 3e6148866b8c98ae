//! The end of a buffer's life.
//!
//! Where it cannot be followed, the source's is dropped, which only removes undefined behavior. If
//! the target has such a one, it is an event on both sides, as is each access that may come too late.

use super::{
    Binding, Builder, Built,
    buffers::{Allocated, Allocation, Base, Buffer, Placement},
    leaks::Fate,
};
use crate::{
    ir::{Cond, Extent, Storage, Type, Value},
    problem::Side,
    prove::arena::{Guard, Role, Root},
    reason::Feature,
};
use itertools::Itertools;

impl Builder<'_> {
    /// A `dealloc` is followed exactly if the path from its allocation is known.
    pub(super) fn free(&mut self, buffer: &Buffer, fate: Fate) {
        match &buffer.base {
            Base::View { extent: Extent::Base, .. } => self.free_under(buffer, fate),
            Base::Chosen(chosen) => self.either(chosen, &mut |this, arm| this.free(arm, fate)),
            _ => self.free_whole(buffer, fate),
        }
    }

    /// Notes that the caller gets a memref, so that nobody here owes its free.
    pub(super) fn hand_over(&mut self, buffer: &Buffer) {
        match &buffer.bottom().base {
            Base::Chosen(chosen) => self.either(chosen, &mut |this, arm| this.hand_over(arm)),
            _ => {
                let root = buffer.bottom().root();
                let path = root.and_then(|root| self.path_from_allocation(root));
                self.heap.settle(root, Fate::Exempt, &path.unwrap_or(false.into()));
            }
        }
    }

    fn free_under(&mut self, view: &Buffer, fate: Fate) {
        match &view.bottom().base {
            Base::Chosen(chosen) => {
                self.either(chosen, &mut |this, arm| this.free_under(arm, fate))
            }
            _ => self.free_whole(view.bottom(), fate),
        }
    }

    fn path_from_allocation(&self, root: Root) -> Option<Guard> {
        let Allocation { kind, block, .. } = self.allocations.get(&root)?;
        let is_on_heap =
            matches!(kind, Allocated::Memref(_, Placement { storage: Storage::Heap, .. }));
        self.path_from(*block).filter(|_| is_on_heap)
    }

    fn free_whole(&mut self, buffer: &Buffer, fate: Fate) {
        let own = buffer.root().and_then(|root| Some((root, self.path_from_allocation(root)?)));
        if let Some((root, path)) = own {
            self.require_live(root, "a buffer is freed twice");
            self.heap.settle(Some(root), fate, &path);
            self.end(root, path);
            // The buffer that takes its place came first, and may still have its address.
            if fate == Fate::Exempt {
                self.allocations.entry(root).and_modify(|allocation| allocation.life.1 = Some(0));
            }
            if self.escaped.contains(&(root, true)) && self.side == Side::Target {
                self.dangling = true;
                self.intact.clear();
            }
            return;
        }
        for bottom in buffer.bottoms() {
            self.heap.settle(bottom.root(), fate, &false.into());
        }
        // To lose the free of what a callee allocated is a leak, so it must be an event.
        let is_a_callees = self.analysis.has_stubs && buffer.bottom().root().is_none();
        self.analysis.opaque_memory |= self.side == Side::Target || is_a_callees;
        if self.analysis.opaque_memory {
            let handle = self.handle(buffer, true);
            self.event("dealloc".into(), vec![handle], Vec::new(), true);
        }
    }

    fn end(&mut self, root: Root, path: Guard) {
        let allocation = self.allocations.get_mut(&root).expect("it was allocated");
        allocation.freed = Cond::any([allocation.freed.clone(), path]);
        allocation.life.1.get_or_insert(self.counter);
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
        let is_freed = |root: &Root| {
            self.allocations[root].freed.as_constant().unwrap_or(self.side == Side::Target)
        };
        let mut freed = exposed.filter(is_freed);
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
        roots.iter().for_each(|&root| self.end(root, true.into()));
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
        if let Some(freed) = self.allocations.get(&root).map(|allocation| allocation.freed.clone())
            && !self.rules_out(&freed)
        {
            self.require(!freed, failure);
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
