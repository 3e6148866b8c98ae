//! Proves any restructuring of affine loops, by comparing values instead of schedules.
//!
//! Each load is traced to the store that it reads. The proof then walks back from every cell of the
//! final memory through both programs at once, and carries the relation between their iterations.
//! The method is that of Verdoolaege, Janssens and Bruynooghe (CAV 2009).

mod absorbed;
mod asserts;
mod claims;
mod compare;
mod constants;
mod defined;
mod flow;
mod model;
mod modulo;
mod prepare;
mod reduction;
mod space;
mod summands;
mod uninterpreted;

use super::{
    Stuck,
    facts::Facts,
    normal::{Step, as_events, has_assert, written},
    prover::{Attempt, Gap, Prover},
};
use crate::{limits::Limit, reason::Reason, solver::isl::GaveUp};
use compare::Comparison;
use itertools::Itertools;
use model::Model;
use space::Space;

/// Why a part of the proof failed. Only a mismatch leaves another choice worth trying.
enum DeadEnd {
    Mismatch(Box<Gap>, Option<crate::solver::isl::Relation>),
    GaveUp,
}

type Traced<T = ()> = Result<T, DeadEnd>;

impl From<GaveUp> for DeadEnd {
    fn from(_: GaveUp) -> DeadEnd {
        DeadEnd::GaveUp
    }
}

/// Proves that the second list of steps refines the first wherever the facts hold.
pub fn refines(prover: &mut Prover, facts: &Facts, steps: [&[Step]; 2]) -> Attempt {
    if !steps.into_iter().any(has_assert) {
        return compare(prover, facts, steps);
    }
    // Asserts may move among themselves, but not past an event. As events they excuse more.
    let has_events = steps.into_iter().flat_map(written).contains(&prover.arena.world());
    let moved = (!has_events).then(|| compare(prover, facts, steps));
    if let Some(Ok(())) = moved {
        return Ok(());
    }
    let mut steps = steps.map(<[Step]>::to_vec);
    steps.iter_mut().for_each(|steps| as_events(&mut prover.arena, steps));
    let in_order = compare(prover, facts, steps.each_ref().map(Vec::as_slice));
    in_order.or_else(|gap| moved.unwrap_or(Err(gap)))
}

fn compare(prover: &mut Prover, facts: &Facts, steps: [&[Step]; 2]) -> Attempt {
    let observed = steps.into_iter().flat_map(written).unique().collect_vec();
    let [source, target] = steps.map(|steps| prepare::prepare(&mut prover.arena, steps));
    let steps = [source?, target?];
    let models = steps.each_ref().map(|steps| Model::new(&mut prover.arena, steps, &observed));
    let mut space = None;
    let outcome = (|| {
        let space = space.insert(Space::new(prover, facts, &steps)?);
        let mut comparison = Comparison::new(prover, facts, space, &models);
        (0..observed.len()).try_for_each(|output| comparison.output(output))?;
        comparison.target_is_defined()?;
        comparison.stop_alike()
    })();
    outcome.map_err(|end| match (end, space) {
        (DeadEnd::Mismatch(gap, Some(failing)), Some(space)) => {
            space.illustrate(&prover.arena, gap, &failing)
        }
        (DeadEnd::Mismatch(gap, _), _) => gap,
        (DeadEnd::GaveUp, _) if prover.deadline.passed() => Gap::from(Stuck::timeout()),
        (DeadEnd::GaveUp, _) => Gap::from(Stuck::new(Reason::Limit(Limit::Dataflow), None)),
    })
}
