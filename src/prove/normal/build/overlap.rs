//! Buffer arguments and globals that may overlap.
//!
//! Each keeps a root of its own. A store to one also replaces the contents of each of its partners
//! by an unknown function of those contents and the store. Every real overlap is such a function,
//! so a proof for all of them holds for it.

use super::{Analysis, Builder};
use crate::{
    ir::{Outside, Term},
    problem::Problem,
    prove::{
        arena::{Arena, Index, Role, Root},
        normal::{Action, Nature},
    },
};
use rustc_hash::FxHashMap;

/// The roots that may have cells in common with each root.
#[derive(Default)]
pub struct Partners(FxHashMap<Root, Vec<Root>>);

impl Partners {
    pub(super) fn new(arena: &mut Arena, problem: &Problem, analysis: &mut Analysis) -> Partners {
        let mut partners = Partners::default();
        for pair in problem.overlaps {
            match pair.each_ref().map(|buffer| root(arena, problem, buffer)) {
                [Some(a), Some(b)] => {
                    partners.0.entry(a).or_default().push(b);
                    partners.0.entry(b).or_default().push(a);
                    analysis.shows_bits |= arena.info(a).element != arena.info(b).element;
                }
                // Only events reach a buffer of a type without semantics.
                roots => analysis.exposed.extend(roots.into_iter().flatten()),
            }
        }
        partners
    }

    pub fn of(&self, root: Root) -> &[Root] {
        self.0.get(&root).map_or(&[], Vec::as_slice)
    }

    /// Whoever can reach a root can reach the cells that its partners share with it.
    pub(super) fn expose(&self, analysis: &mut Analysis) {
        let reached = Vec::from_iter(analysis.exposed.iter().flat_map(|&root| self.of(root)));
        analysis.exposed.extend(reached);
    }
}

impl Builder<'_> {
    /// Shows a store to the partners of its root.
    pub(super) fn store_through_partners(&mut self, root: Root, at: &[Index], value: Term) {
        let last = self.steps.iter().rfind(|step| !step.is_require()).map(|step| &step.action);
        let puts_back = matches!(last, Some(Action::Load { var, place })
            if *var == value && place.root == root && place.subscripts == at);
        for &partner in self.partners.of(root) {
            // To put back what was just loaded changes no cell of the same type.
            if puts_back && self.arena.info(partner).element == self.arena.info(root).element {
                continue;
            }
            let mut operands = self.arena.indices(at);
            operands.push(value);
            let [from, to] = [root, partner].map(|root| &self.arena.info(root).role);
            let name = format!("{to:?} after a store to {from:?}").into();
            let contents = self.unknown_function(name, Nature::Overlap, operands, vec![partner]);
            self.emit(Action::Fill { root: partner, contents });
        }
    }
}

fn root(arena: &mut Arena, problem: &Problem, buffer: &Outside) -> Option<Root> {
    let ty = problem.type_of(buffer)?;
    let role = match buffer {
        Outside::Argument(position) => Role::Argument(*position),
        Outside::Global(name) => Role::Global(name.clone()),
    };
    Some(arena.root(role, ty.element, ty.shape.len()))
}
