//! Inlines calls. One that is external or recursive is an event.

use super::{Binding, Builder, Built, Invocation, buffers::Base};
use crate::{
    ir::{Effects, Function, Library, Name, Value},
    problem::{Program, Side},
    prove::{
        arena::{Role, Root},
        normal::{Action, Nature},
    },
    reason::Feature,
};
use rustc_hash::FxHashSet;

impl<'a> Builder<'a> {
    pub(super) fn call(
        &mut self,
        name: &Name,
        library: Option<Library>,
        arguments: &[Value],
        results: &[Value],
    ) -> Built<Vec<Binding>> {
        let recursive = *name == self.frame.function.name || self.callers.contains(name);
        let mut frees = self.program.may_free_in(name, library);
        let mut returns =
            library.is_some_and(Library::returns) && !self.program.module.hidden.contains(name);
        match self.program.module.functions.get(name) {
            Some(function) if recursive => {
                let callee = Program { function, ..self.program };
                self.recurse(callee, arguments)?;
                (frees, returns) = (callee.may_free(), false);
            }
            Some(function) => return self.inline(function, &self.bindings(arguments)),
            None => {}
        }
        let name = format!("call @{name}").into();
        let results = self.opaque(&name, arguments, Effects::Any, Nature::Function, results);
        if !returns {
            self.emit(Action::MayStop);
        }
        if frees {
            self.free_unseen();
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
        let results = self.block(&callee.body, arguments)?;
        self.free_stack();
        self.frame = outer;
        self.callers.pop();
        Ok(results)
    }

    /// Holds a recursive call to what the proof of its callee assumes: each cell of its memrefs is
    /// there, is no other cell of them or of a global, and is not in use by another iteration.
    fn recurse(&mut self, callee: Program, arguments: &[Value]) -> Built {
        self.analysis.recursive.insert(callee.function.name.clone());
        self.analysis.shows_bits = true;
        // That proof lets the target make more accesses than the source.
        if self.side == Side::Target && self.scope.parallel {
            return Err(self.stuck(Feature::ParallelRecursion));
        }
        let mut roots = FxHashSet::default();
        for (position, argument) in self.bindings(arguments).iter().enumerate() {
            let Binding::Buffer(memref) = argument else { continue };
            if memref.by_value {
                continue;
            }
            let root = memref.bottom().root().filter(|&root| !self.is_global(root));
            let is_covered = |root| {
                self.is_own_argument(callee, position, root) || self.partners.of(root).is_empty()
            };
            let Some(root) = root
                .filter(|&root| is_covered(root) && memref.is_one_to_one() && roots.insert(root))
            else {
                return Err(self.stuck(Feature::OverlapInRecursion));
            };
            if self.side == Side::Target {
                self.require_live(root, "a recursive call is given a freed buffer");
            }
            if self.analysis.opaque_memory {
                return Err(self.stuck(Feature::FreedInRecursion));
            }
            match self.side {
                _ if !is_view(argument) => {}
                Side::Source if callee.takes_whole() => {
                    return Err(self.stuck(Feature::ReachPastView));
                }
                Side::Source => {}
                Side::Target => self.require_whole(memref),
            }
        }
        Ok(())
    }

    /// Whether a function hands an argument on to itself in its own place, where this very proof
    /// covers the buffers that it may overlap.
    fn is_own_argument(&self, callee: Program, position: usize, root: Root) -> bool {
        callee.function.name == self.program.function.name
            && self.arena.info(root).role == Role::Argument(position)
    }
}

fn is_view(binding: &Binding) -> bool {
    matches!(binding, Binding::Buffer(buffer) if !matches!(buffer.base, Base::Root { .. }))
}
