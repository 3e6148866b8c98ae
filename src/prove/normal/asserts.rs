//! Asserts as events, for the methods that cannot let them move.

use super::{Action, Place, Step};
use crate::{
    limits::with_stack,
    prove::arena::{Arena, HANDLE, Variance},
};

/// What an assert says as a requirement, once the run is known to get past it.
pub const ASSERTED: &str = "a failed assert";

/// Puts each assert into the history. Two programs with one history then make the same asserts in
/// the same order, which is more than the contract asks.
pub fn as_events(arena: &mut Arena, steps: &mut Vec<Step>) {
    for mut step in std::mem::take(steps) {
        let Action::Assert(guard) = &step.action else {
            step.blocks_mut().for_each(|block| with_stack(|| as_events(arena, block)));
            steps.push(step);
            continue;
        };
        let place = Place { root: arena.world(), subscripts: Vec::new() };
        let [before, after] = [true, false].map(|poison| arena.var(HANDLE, Variance::Data, poison));
        let actions = [
            Action::Load { var: before, place: place.clone() },
            Action::function(after, "assert", vec![arena.truth(guard), before], Vec::new()),
            Action::Store { place, value: after },
            Action::MayStop,
        ];
        steps.extend(actions.map(|action| step.doing(action)));
    }
}

pub fn has_assert(steps: &[Step]) -> bool {
    super::walk(steps).any(|step| matches!(step.action, Action::Assert(_)))
}
