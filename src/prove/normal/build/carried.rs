//! Keeps the values that a loop carries, or a branch yields, in roots.

use super::{Binding, Builder, Built, Site, buffers::Buffer, relay::Relay};
use crate::{
    ir::{BufferType, Scalar, Term, Value},
    prove::{
        arena::{Guard, HANDLE, Index, Root},
        normal::Action,
    },
    reason::Feature,
};
use std::rc::Rc;

/// Where one carried value lives.
pub enum Slot {
    Scalar(Root),
    /// A memref that changes, as a handle in a cell.
    Memref(Root, BufferType),
    /// A memref, or a constant flag such as its ownership, that is taken to stay the same.
    Same(Binding, Site),
    Relay(Relay),
    /// A constant flag that is taken to be the other constant from the first iteration on.
    Turned(bool, Site),
    Tensor(Rc<Buffer>, Root),
}

impl Slot {
    pub fn root(&self) -> Option<Root> {
        match self {
            Slot::Scalar(root) | Slot::Memref(root, _) | Slot::Tensor(_, root) => Some(*root),
            Slot::Same(..) | Slot::Relay(_) | Slot::Turned(..) => None,
        }
    }
}

impl Builder<'_> {
    /// Slots for the parameters of a loop, holding their initial values. A counted one has bounds.
    pub(super) fn carry(
        &mut self,
        parameters: &[Value],
        mut initial: Vec<Binding>,
        bounds: Option<&[Index; 3]>,
    ) -> Vec<Slot> {
        let is_timeless = |bound: &Index| !bound.any(|leaf| !self.is_timeless(leaf));
        let knows_first = bounds.is_some_and(|bounds| bounds.iter().all(is_timeless));
        // A slice is copied out before the loop takes over the tensor under it.
        for binding in &mut initial {
            if let Binding::Buffer(slice) = binding
                && slice.by_value
                && slice.root().is_none()
            {
                *slice = self.duplicate(slice);
            }
        }
        let open = |(&parameter, initial): (&Value, Binding)| {
            let site = self.site(parameter);
            let is_regular = knows_first && !self.analysis.irregular.contains(&site);
            match initial {
                Binding::Scalar(flag)
                    if self.is_constant_flag(flag) && !self.analysis.varying.contains(&site) =>
                {
                    Slot::Same(initial, site)
                }
                Binding::Scalar(flag) if self.is_constant_flag(flag) && is_regular => {
                    Slot::Turned(self.arena.as_int(flag) != Some(0), site)
                }
                Binding::Scalar(term) => Slot::Scalar(self.cell_holding(term)),
                Binding::Buffer(tensor) if tensor.by_value => {
                    let carrier = self.updatable(&tensor, site);
                    let root = carrier.root().expect("an updatable tensor is a root");
                    Slot::Tensor(carrier, root)
                }
                Binding::Buffer(memref) if self.analysis.varying.contains(&site) => {
                    let ty = self.buffer_type(parameter);
                    if let Some(relay) =
                        is_regular.then(|| self.relay(&memref, ty.clone(), site)).flatten()
                    {
                        return Slot::Relay(relay);
                    }
                    let handle = self.handle(&memref, true);
                    Slot::Memref(self.cell_holding(handle), ty)
                }
                memref @ Binding::Buffer(_) => Slot::Same(memref, site),
            }
        };
        parameters.iter().zip(initial).map(open).collect()
    }

    /// An empty slot for a scalar or a memref.
    pub(super) fn cell_for(&mut self, value: Value) -> Slot {
        let ty = self.frame.function.type_of(value);
        let root = self.arena.local(ty.scalar().unwrap_or(HANDLE), 0);
        self.emit(Action::Alloc(root));
        ty.buffer().map_or(Slot::Scalar(root), |ty| Slot::Memref(root, ty.clone()))
    }

    /// Lets the present loop, and no other, update the carried tensors in place.
    pub(super) fn own(&mut self, slots: &[Slot]) {
        for root in slots.iter().filter_map(Slot::root) {
            self.allocations
                .entry(root)
                .and_modify(|allocation| allocation.level = self.scope.level);
        }
    }

    /// Like [`take`](Self::take), in a counted loop or at its end. `has_run` says whether an
    /// iteration came before.
    pub(super) fn take_after(
        &mut self,
        slots: &[Slot],
        has_run: &Guard,
        is_end: bool,
    ) -> Vec<Binding> {
        let has_run = self.arena.settle(has_run);
        let take = |slot: &Slot| match slot {
            Slot::Relay(relay) => Binding::Buffer(self.receive(relay, &has_run, is_end)),
            Slot::Turned(true, _) => Binding::Scalar(self.arena.truth(&!has_run.clone())),
            Slot::Turned(false, _) => Binding::Scalar(self.arena.truth(&has_run)),
            _ => self.take(std::slice::from_ref(slot)).remove(0),
        };
        slots.iter().map(take).collect()
    }

    pub(super) fn take(&mut self, slots: &[Slot]) -> Vec<Binding> {
        let take = |slot: &Slot| match slot {
            Slot::Scalar(root) => {
                let var = self.load(*root, Vec::new());
                self.held.insert(*root, (var, self.scope.level));
                Binding::Scalar(var)
            }
            Slot::Memref(root, ty) => {
                let handle = self.load(*root, Vec::new());
                Binding::Buffer(self.unknown_buffer(handle, ty))
            }
            Slot::Same(binding, _) => binding.clone(),
            Slot::Relay(_) | Slot::Turned(..) => unreachable!("only a counted loop has these"),
            Slot::Tensor(carrier, root) => Binding::Buffer(self.latest(carrier, *root)),
        };
        slots.iter().map(take).collect()
    }

    /// Assigns all slots at once.
    pub(super) fn put(&mut self, slots: &[Slot], mut values: Vec<Binding>) -> Built {
        for (slot, value) in slots.iter().zip(&mut values) {
            if let (Slot::Tensor(_, own), Binding::Buffer(tensor)) = (slot, value) {
                self.check_version(tensor);
                let overlaps = slots.iter().any(|other| other.root() == tensor.bottom().root());
                if overlaps && tensor.root() != Some(*own) {
                    *tensor = self.duplicate(tensor);
                }
            }
        }
        for (slot, value) in slots.iter().zip(values.clone()) {
            match (slot, value) {
                (Slot::Scalar(root), Binding::Scalar(term)) => {
                    if self.held.remove(root).is_none_or(|(held, _)| held != term) {
                        self.store(*root, Vec::new(), term);
                    }
                }
                (Slot::Memref(root, _), Binding::Buffer(memref)) => {
                    let handle = self.handle(&memref, true);
                    self.store(*root, Vec::new(), handle);
                }
                (Slot::Same(before, site), after) => {
                    self.analysis.varying.extend((*before != after).then(|| site.clone()));
                }
                (Slot::Relay(relay), Binding::Buffer(memref)) => {
                    self.hand_on(relay, &memref, &values)
                }
                (Slot::Turned(initial, site), Binding::Scalar(flag)) => {
                    let is_turned = !self.arena.may_be_poison(flag)
                        && self.arena.truth_of(flag).as_constant() == Some(!initial);
                    self.analysis.irregular.extend((!is_turned).then(|| site.clone()));
                }
                (Slot::Tensor(carrier, _), Binding::Buffer(tensor))
                    if carrier.sizes != tensor.sizes =>
                {
                    return Err(self.stuck(Feature::CarriedShape));
                }
                (Slot::Tensor(_, root), Binding::Buffer(tensor)) => {
                    if tensor.root() != Some(*root) {
                        self.copy(&tensor, *root);
                    }
                }
                _ => unreachable!("import checks types"),
            }
        }
        Ok(())
    }

    /// Reuses the cell that `term` was loaded from in this iteration, if it still holds it. Then a
    /// sum over a nest, or over a loop and its remainder, stays in one cell.
    fn cell_holding(&mut self, term: Term) -> Root {
        let holder = self.held.iter().find(|(_, held)| **held == (term, self.scope.level));
        if let Some((&root, _)) = holder {
            self.held.remove(&root);
            return root;
        }
        let root = self.arena.local(self.arena.type_of(term), 0);
        self.emit(Action::Alloc(root));
        self.store(root, Vec::new(), term);
        root
    }

    fn is_constant_flag(&self, term: Term) -> bool {
        self.arena.type_of(term) == Scalar::BOOL && self.arena.as_int(term).is_some()
    }

    fn buffer_type(&self, value: Value) -> BufferType {
        self.frame.function.type_of(value).buffer().expect("import checks types").clone()
    }
}
