//! Inlines calls. One that is external is an event, and so is one for which a proof stands: that
//! of a stub, or by induction that of a recursive function.

use super::{
    Binding, Builder, Built, Invocation,
    buffers::{Base, Buffer},
};
use crate::{
    ir::{Effects, Function, Library, Name, Returned, Stub, Term, Value},
    problem::{Program, Side},
    prove::{
        arena::Role,
        normal::{Action, Nature},
    },
    reason::Feature,
};

impl<'a> Builder<'a> {
    pub(super) fn call(
        &mut self,
        name: &Name,
        library: Option<Library>,
        arguments: &[Value],
        results: &[Value],
    ) -> Built<Vec<Binding>> {
        let Program { module, .. } = self.program;
        let recursive = *name == self.frame.function.name || self.callers.contains(name);
        let stub = module.stubs.get(name);
        let (frees, returns) = match (module.functions.get(name), stub) {
            (Some(function), _) if recursive => {
                let callee = Program { function, ..self.program };
                self.recurse(callee, arguments)?;
                (callee.may_free(), false)
            }
            (Some(function), _) => return self.inline(function, &self.bindings(arguments)),
            (None, Some(stub)) => {
                self.enter_stub(stub, arguments)?;
                (false, false)
            }
            (None, None) => (
                self.program.may_free_in(name, library),
                library.is_some_and(Library::returns) && !module.hidden.contains(name),
            ),
        };
        self.analysis.shows_bits |= library == Some(Library::CopySign);
        let is_harmless =
            returns && library.is_some_and(Library::only_reads) && self.are_intact(arguments);
        let (name, dangling) = (format!("call @{name}").into(), self.dangling);
        self.dangling &= !is_harmless;
        let mut results = self.opaque(&name, arguments, Effects::Any, Nature::Function, results);
        self.dangling = dangling;
        if !returns {
            self.emit(Action::MayStop);
        }
        if frees {
            self.free_unseen();
        }
        for (result, returned) in results.iter_mut().zip(stub.iter().flat_map(|it| &it.results)) {
            match (returned, &*result) {
                (Returned::Argument(at), _) => *result = self.binding(arguments[*at]).clone(),
                (Returned::New, Binding::Buffer(new)) => self.received.extend(handle_of(new)),
                _ => {}
            }
        }
        Ok(results)
    }

    fn inline(&mut self, callee: &'a Function, arguments: &[Binding]) -> Built<Vec<Binding>> {
        // A fault that is not there does no harm in the target, but in the source it is an excuse.
        if self.side == Side::Source && callee.takes_whole.iter().any(|&at| is_view(&arguments[at]))
        {
            return Err(self.stuck(Feature::ReachPastView));
        }
        self.callers.push(self.frame.function.name.clone());
        let outer = std::mem::replace(&mut self.frame, Invocation::new(callee, self.side));
        let unrolls = arguments.iter().any(|argument| self.holds_addresses(argument));
        let unrolled = std::mem::replace(&mut self.addresses.unrolls, unrolls);
        let results = self.block(&callee.body, arguments)?;
        self.addresses.unrolls = unrolled;
        self.free_stack();
        self.frame = outer;
        self.callers.pop();
        Ok(results)
    }

    fn recurse(&mut self, callee: Program, arguments: &[Value]) -> Built {
        self.analysis.recursive.insert(callee.function.name.clone());
        self.analysis.shows_bits = true;
        self.forbid_races()?;
        // This very proof covers the buffers that an argument may overlap in its own place.
        let is_own = callee.function.name == self.program.function.name;
        let covers = |position, role: &Role| is_own && *role == Role::Argument(position);
        self.check_memrefs(arguments, callee.takes_whole(), covers)
    }

    fn enter_stub(&mut self, stub: &Stub, arguments: &[Value]) -> Built {
        self.leaks_addresses = true;
        self.forbid_races()?;
        let Some(conditions) = &stub.conditions else { return Ok(()) };
        let covers = |position, _: &Role| !conditions.unaliased.contains(&position);
        self.check_memrefs(arguments, conditions.takes_whole, covers)
    }

    /// The proof of a callee lets the target make more accesses than the source.
    fn forbid_races(&self) -> Built {
        if self.side == Side::Target && self.scope.parallel {
            return Err(self.stuck(Feature::ParallelRecursion));
        }
        Ok(())
    }

    /// Holds a call to what the proof of its callee assumes: each cell of its memrefs is there, and
    /// is no other cell of them or of a global. `covers` says whether that proof allows for the
    /// overlaps of a root at a position.
    fn check_memrefs(
        &mut self,
        arguments: &[Value],
        takes_whole: bool,
        covers: impl Fn(usize, &Role) -> bool,
    ) -> Built {
        let mut passed = Vec::new();
        for (position, argument) in self.bindings(arguments).iter().enumerate() {
            let Binding::Buffer(memref) = argument else { continue };
            if memref.by_value {
                continue;
            }
            let (root, handle) = (memref.bottom().root(), handle_of(memref.bottom()));
            let is_apart = |root| {
                let may_overlap = !self.partners.of(root).is_empty();
                !self.is_global(root)
                    && (!may_overlap || covers(position, &self.arena.info(root).role))
            };
            let is_new = |handle| self.received.contains(&handle) && !self.freed_unseen;
            if !(root.is_some_and(is_apart) || handle.is_some_and(is_new))
                || !memref.is_one_to_one()
                || passed.contains(&(root, handle))
            {
                return Err(self.stuck(Feature::OverlapInRecursion));
            }
            passed.push((root, handle));
            if let (Some(root), Side::Target) = (root, self.side) {
                self.require_live(root, "a recursive call is given a freed buffer");
            }
            if self.analysis.opaque_memory {
                return Err(self.stuck(Feature::FreedInRecursion));
            }
            match self.side {
                _ if !matches!(memref.base, Base::View { .. }) => {}
                Side::Source if takes_whole => return Err(self.stuck(Feature::ReachPastView)),
                Side::Source => {}
                Side::Target => self.require_whole(memref),
            }
        }
        Ok(())
    }
}

fn is_view(binding: &Binding) -> bool {
    matches!(binding, Binding::Buffer(buffer) if !matches!(buffer.base, Base::Root { .. }))
}

fn handle_of(buffer: &Buffer) -> Option<Term> {
    match buffer.base {
        Base::Handle(handle) => Some(handle),
        _ => None,
    }
}
