//! External calls, and ops without semantics.
//!
//! An event is an unknown function of the events before it, its operands and the memory that it
//! can see. That memory and the next history are unknown functions of the event. Two programs
//! that end with the same history under all such functions had the same events.

use super::{
    Binding, Builder,
    buffers::{Allocated, Base, Buffer},
};
use crate::{
    ir::{
        BufferType, Cond, Effects, Expr, Extent, Name, Opaque, Scalar, Term, Type, Value, linearize,
    },
    problem::Side,
    prove::{
        arena::{HANDLE, Index, Role, Root, Variance},
        normal::{Action, Nature, print::Numbered},
    },
};
use indexmap::IndexSet;
use itertools::Itertools;
use std::rc::Rc;

impl Builder<'_> {
    pub(super) fn opaque_op(&mut self, op: &Opaque, results: &[Value]) -> Vec<Binding> {
        if op.effects == Effects::Stops {
            let guard = self.guard(&Cond::truth(op.operands[0]));
            self.emit(Action::Assert(guard));
            return Vec::new();
        }
        self.analysis.shows_bits |= matches!(op.effects, Effects::None | Effects::Any);
        // A pure op can turn an address into a number.
        let is_scalar = |value: &Value| self.frame.function.type_of(*value).scalar().is_some();
        self.leaks_addresses |= op.effects == Effects::Any
            || results.iter().any(is_scalar) && !op.operands.iter().all(is_scalar);
        let takes_memory = !op.operands.is_empty() && !op.operands.iter().any(is_scalar);
        self.frame.exposes_stack |= op.takes_stack;
        let name = match op.takes_stack && self.analysis.stack_events {
            true => format!("{} at depth {}", op.identity, self.callers.len()).into(),
            false => op.identity.clone(),
        };
        let nature = if op.deterministic { Nature::Function } else { Nature::Choice };
        if op.effects == Effects::Any && op.is_whole_op {
            self.synchronize();
        }
        let results = self.opaque(&name, &op.operands, op.effects, nature, results);
        if op.effects == Effects::Any {
            self.emit(Action::MayStop);
        } else if takes_memory && self.are_intact(&op.operands) {
            self.intact.extend(results.iter().filter_map(|result| match result {
                Binding::Scalar(handle) => Some(*handle),
                Binding::Buffer(_) => None,
            }));
        }
        if op.frees {
            self.free_unseen();
        }
        results
    }

    /// Shows each argument to the next event, and lets that change it. An external call cannot reach
    /// a buffer that no call was given, but a barrier or a fence lets other threads do so.
    fn synchronize(&mut self) {
        self.analysis.may_synchronize = true;
        let roots = self.analysis.arguments.clone();
        if !roots.is_empty() {
            let history = self.event("arguments".into(), Vec::new(), roots.clone(), false);
            self.refill(roots, history);
        }
    }

    /// `nature` is that of a pure op. No two events are given the same history.
    pub(super) fn opaque(
        &mut self,
        name: &Name,
        values: &[Value],
        effects: Effects,
        nature: Nature,
        results: &[Value],
    ) -> Vec<Binding> {
        let (mut operands, mut roots) = (Vec::new(), Vec::new());
        for binding in self.bindings(values) {
            match binding {
                Binding::Scalar(term) => operands.push(term),
                Binding::Buffer(memref) if !memref.by_value => {
                    operands.push(self.handle(&memref, true))
                }
                Binding::Buffer(tensor) => {
                    // Its declared type may be unranked.
                    operands.push(self.arena.int(tensor.sizes.len() as i128, Scalar::Index));
                    operands.extend(self.arena.indices(&tensor.sizes));
                    // A copy has poison outside its bounds, whatever the original was made from.
                    roots.extend(self.duplicate(&tensor).root());
                }
            }
        }
        let outcome = match effects {
            Effects::None if values.is_empty() && nature == Nature::Function => {
                self.arena.apply(name, &[], HANDLE, false)
            }
            Effects::None => self.unknown_function(name.clone(), nature, operands, roots),
            Effects::Prints | Effects::Stops | Effects::Any => {
                self.event(name.clone(), operands, roots, effects == Effects::Any)
            }
        };
        let function = self.frame.function;
        let result = |(position, &value): (usize, &Value)| {
            let name = format!("result{position}");
            match function.type_of(value) {
                Type::Buffer(ty) => {
                    let handle = self.arena.apply(&name, &[outcome], HANDLE, false);
                    Binding::Buffer(self.unknown_buffer(handle, ty))
                }
                Type::Scalar(ty) => Binding::Scalar(self.arena.apply(&name, &[outcome], *ty, true)),
                Type::Opaque(_) => {
                    Binding::Scalar(self.arena.apply(&name, &[outcome], HANDLE, false))
                }
            }
        };
        results.iter().enumerate().map(result).collect()
    }

    /// Adds an event to the history, and gives the new history.
    pub(super) fn event(
        &mut self,
        name: Name,
        mut operands: Vec<Term>,
        mut roots: Vec<Root>,
        touches_memory: bool,
    ) -> Term {
        self.analysis.opaque_memory |= self.dangling && touches_memory;
        let world = self.arena.world();
        operands.push(self.load(world, Vec::new()));
        let escaped = self.escaped.iter().filter(|(_, exposed)| *exposed).map(|(root, _)| *root);
        let exposed = self.analysis.exposed.iter().copied().chain(escaped);
        let seen = exposed.filter(|_| touches_memory).collect_vec();
        roots.extend(&seen);
        let history = self.unknown_function(name, Nature::Function, operands, roots);
        self.store(world, Vec::new(), history);
        self.refill(seen, history);
        history
    }

    fn refill(&mut self, roots: Vec<Root>, history: Term) {
        for (position, root) in roots.into_iter().enumerate() {
            let contents =
                self.arena.apply(&format!("memory{position}"), &[history], HANDLE, false);
            self.emit(Action::Fill { root, contents });
        }
    }

    /// A term for the identity of a memref. With `expose`, opaque ops can reach it from now on.
    pub(super) fn handle(&mut self, buffer: &Buffer, expose: bool) -> Term {
        let mut operands = self.arena.indices(&buffer.sizes);
        let name = match &buffer.base {
            Base::Chosen(chosen) => {
                return self.by_arms(chosen, &mut |this, arm| this.handle(arm, expose));
            }
            Base::Handle(handle) => {
                self.analysis.opaque_memory |= self.dangling;
                return *handle;
            }
            Base::Root { root, .. } => {
                if let Some(Allocated::Constant(_, contents)) =
                    self.allocations.get(root).map(|known| &known.kind)
                {
                    operands.push(*contents);
                }
                self.name_root(*root, expose)
            }
            Base::View { coordinates, extent, .. } => {
                let (bottom, point) =
                    (buffer.bottom(), coordinates.iter().copied().map(Expr::leaf).collect_vec());
                let address = buffer.position(point.clone());
                let is_whole =
                    buffer.sizes == bottom.sizes && address == linearize(&point, &bottom.sizes);
                if is_whole && !self.analysis.opaque_memory {
                    return self.handle(bottom, expose);
                }
                let (numbers, rest) = descriptor(address, coordinates);
                operands.extend(self.arena.indices(&numbers));
                let mut leaves: IndexSet<Term> = coordinates.iter().copied().collect();
                let rest = rest.map(&mut |leaf| Expr::leaf(Numbered(leaves.insert_full(leaf).0)));
                operands.extend(leaves.into_iter().skip(coordinates.len()));
                operands.push(self.handle(bottom, expose));
                // A base buffer may be freed, unlike a view of the same cell.
                let kind = if *extent == Extent::Base { "base" } else { "view" };
                format!("{kind}{}({rest})", coordinates.len())
            }
        };
        self.arena.apply(&name, &operands, HANDLE, false)
    }

    /// The buffer that an opaque op or an unresolved choice gave.
    pub(super) fn unknown_buffer(&mut self, handle: Term, ty: &BufferType) -> Rc<Buffer> {
        let size = |(axis, size): (usize, &Option<i64>)| -> Index {
            size.map(Expr::constant).unwrap_or_else(|| {
                let size =
                    self.arena.apply(&format!("size{axis}"), &[handle], Scalar::Index, false);
                self.arena.narrow(size, super::sizes(self.analysis.has_stubs));
                Expr::leaf(size)
            })
        };
        let sizes = ty.shape.iter().enumerate().map(size).collect();
        if !ty.by_value {
            return Buffer::new(Base::Handle(handle), sizes, ty);
        }
        let tensor = self.tensor(sizes, ty.element);
        let root = tensor.root().expect("a new tensor is a root");
        self.emit(Action::Fill { root, contents: handle });
        tensor
    }

    fn name_root(&mut self, root: Root, expose: bool) -> String {
        let Some(allocation) = self.allocations.get(&root) else {
            self.analysis.exposed.extend(expose.then_some(root));
            return format!("{:?}", self.arena.info(root).role);
        };
        let name = match &allocation.kind {
            Allocated::Memref(site, placement) => {
                *self.analysis.escaping.entry(site.clone()).or_default() |= expose;
                format!("{:?} {placement}", self.arena.info(root).role)
            }
            Allocated::Constant(name, _) => format!("{:?}", Role::Global(name.clone())),
            Allocated::Tensor => unreachable!("a tensor has no identity"),
        };
        // Handing on a dangling buffer need not be undefined, so the source gets no such excuse.
        if self.side == Side::Target && !self.rules_out(&allocation.freed) {
            self.require(!allocation.freed.clone(), "a use of a freed buffer");
        }
        name
    }

    pub(super) fn unknown_function(
        &mut self,
        function: Name,
        nature: Nature,
        operands: Vec<Term>,
        roots: Vec<Root>,
    ) -> Term {
        let var = self.arena.var(HANDLE, Variance::Data, false);
        self.emit(Action::Opaque { var, function, nature, operands, roots });
        var
    }
}

/// The offset and the strides of an address, and what is left of it if it is not linear.
fn descriptor(address: Index, coordinates: &[Term]) -> (Vec<Index>, Index) {
    let at = |moved: Option<Term>| {
        address.map(&mut |leaf| match coordinates.contains(&leaf) {
            true => Expr::constant(Some(leaf) == moved),
            false => Expr::leaf(leaf),
        })
    };
    let (mut numbers, mut rest) = (vec![at(None)], address.clone() - at(None));
    for &coordinate in coordinates {
        let stride = at(Some(coordinate)) - at(None);
        rest = rest - stride.clone() * Expr::leaf(coordinate);
        numbers.push(stride);
    }
    (numbers, rest)
}
