//! Replaces the loads from a root by the formula that filled it, where that reads no memory.
//!
//! Masks, splats and what is computed from them then become terms, so that a pass may repeat, fold or
//! move them freely. A formula says nothing of the cells out of bounds, but a `Require` comes before
//! each load, so no defined run reads one.

use super::{Action, Place, Step, Substitution, substitute::Formula};
use crate::{
    ir::Term,
    limits::with_stack,
    problem::Side,
    prove::arena::{Arena, Index, Root},
};
use itertools::Itertools;

pub fn forward(arena: &mut Arena, side: Side, steps: &mut Vec<Step>) {
    drop_stores_back(steps);
    let mut known = Substitution::default();
    let may_fill =
        |step: &Step| step.blocks().next().is_some() || matches!(step.action, Action::Fill { .. });
    if !steps.iter().any(may_fill) {
        return;
    }
    for step in std::mem::take(steps) {
        if !known.formulas.is_empty() {
            step.walk().filter_map(Step::writes).for_each(|root| _ = known.formulas.remove(&root));
        }
        let reads_known = !known.formulas.is_empty()
            && step.walk().flat_map(Step::reads).any(|root| known.formulas.contains_key(root));
        let step = match reads_known || known.mark() > 0 {
            true => known.steps(arena, &[step]).pop(),
            false => Some(step),
        };
        let Some(mut step) = step else { continue };
        // The variables of a `while` are seen outside their block, so they must keep their names.
        if !matches!(step.action, Action::While { .. }) {
            step.blocks_mut().for_each(|block| with_stack(|| forward(arena, side, block)));
        }
        known.formulas.extend(formula(arena, side, &step));
        steps.push(step);
    }
}

/// Drops a store of what was just loaded from that cell. Bufferization copies slices onto themselves.
fn drop_stores_back(steps: &mut Vec<Step>) {
    let mut loaded = None;
    steps.retain(|step| {
        match &step.action {
            Action::Require { .. } => {}
            Action::Opaque { roots, .. } if roots.is_empty() => {}
            Action::Load { var, place } => loaded = Some((*var, place.clone())),
            Action::Store { place, value } => {
                return loaded.take().is_none_or(|(var, from)| var != *value || from != *place);
            }
            _ => loaded = None,
        }
        true
    });
}

/// The root of which a step sets each cell without a look at memory.
fn formula(arena: &mut Arena, side: Side, step: &Step) -> Option<(Root, Formula)> {
    if let Action::Fill { root, contents } = step.action {
        return arena.splat_value(contents).map(|_| (root, Formula::Contents(contents)));
    }
    let (mut nest, mut inner) = (Vec::new(), step);
    while let Some(counted) = inner.as_loop() {
        (counted.lower == 0.into() && counted.step == 1.into()).then_some(())?;
        nest.push(counted);
        inner = counted.body.iter().filter(|step| !step.is_require()).exactly_one().ok()?;
    }
    let Action::Store { place: Place { root, subscripts }, value } = &inner.action else {
        return None;
    };
    let counter = |(at, size): (&Index, &Index)| -> Option<Option<Term>> {
        match nest.iter().find(|counted| at.as_leaf() == Some(counted.var)) {
            Some(counted) => (counted.upper == *size).then_some(Some(counted.var)),
            None => (*at == 0.into() && *size == 1.into()).then_some(None),
        }
    };
    let counters: Vec<_> =
        subscripts.iter().zip(arena.sizes(side, *root)?).map(counter).collect::<Option<_>>()?;
    let is_total = !nest.is_empty()
        && counters.iter().flatten().all_unique()
        && counters.iter().flatten().count() == nest.len();
    is_total.then_some((*root, Formula::Cells { counters, value: *value }))
}
