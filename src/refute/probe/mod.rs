//! Compares single cells of runs that are too long to make.
//!
//! [`safety`] shows that the source is defined. [`demand`] then computes what a cell holds at the
//! end by running only the statements that it depends on, so one cell of a product of two
//! 1000-by-1000 matrices takes a thousand iterations and not a billion.

mod demand;
mod plan;
mod safety;
mod span;
#[cfg(test)]
mod tests;
mod writer;

use super::{
    input::{Input, Point, Slot, contains},
    meter::Meter,
    run::{Action, Contrast, Datum, Mismatch, Occurrence, Site, Subject},
};
use crate::{
    ir::{BufferType, Hazard, Kind, Scalar},
    problem::{Problem, Program, Side},
};
use demand::{Evaluator, Halt, Iteration, Moment};
use indexmap::IndexSet;
use plan::{Backing, NodeId, Plan};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use rustc_hash::FxHashMap;
pub use safety::Safety;

/// How many iterations of the stores of each program are sampled for cells to compare.
const SAMPLES: usize = 200;
/// The steps for the cells of one buffer in the first round.
const FIRST_ALLOWANCE: u64 = 4_000;

/// A result, or a cell of one or of an input buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub subject: Subject,
    pub at: Option<Point>,
}

/// A spot that differs, and the store that wrote it on each side.
pub type Difference<'a> = (Mismatch<'a>, [Option<Site<'a>>; 2]);

pub struct Prober<'a> {
    plans: [Plan<'a>; 2],
    slots: Vec<Slot>,
    reassoc: bool,
}

impl<'a> Prober<'a> {
    /// `None` if a program is not of the kind that [`Plan::of`] takes.
    pub fn new(problem: &Problem<'a>, slots: &[Slot]) -> Option<Prober<'a>> {
        let is_plain = |program: Program| matches!(program.hazard(Hazard::Any, &[]), Ok(None));
        (is_plain(problem.source) && is_plain(problem.target)).then_some(())?;
        let plans = [Plan::of(problem.source, slots)?, Plan::of(problem.target, slots)?];
        Some(Prober { plans, slots: slots.to_vec(), reassoc: problem.assumptions.reassoc })
    }

    pub fn safety(&self, side: Side, input: &Input, meter: &Meter) -> Safety<'a> {
        let safety = safety::check(&self.plans[side as usize], input, side, meter);
        tracing::trace!(?side, unknown = matches!(safety, Safety::Unknown), steps = meter.used());
        safety
    }

    /// Compares one spot, or else many, the cheapest first. The source must be defined.
    pub fn compare(
        &self,
        input: &Input,
        only: Option<Spot>,
        meter: &Meter,
    ) -> Option<Difference<'a>> {
        let mut sides =
            self.plans.each_ref().map(|plan| Evaluator::new(plan, input, meter, self.reassoc));

        let mut allowance = if only.is_some() { meter.left() } else { FIRST_ALLOWANCE };
        let mut spots = only.map_or_else(|| self.spots(&mut sides), |spot| vec![spot]);
        while !spots.is_empty() && meter.left() > 0 {
            // In a round, each buffer gets the same steps for its cells.
            let (mut deferred, mut spent) = (Vec::new(), FxHashMap::<Subject, u64>::default());
            for spot in spots {
                let (spent, before) = (spent.entry(spot.subject).or_default(), meter.used());
                let compared = match allowance.saturating_sub(*spent).min(meter.left()) {
                    0 => Err(Halt::Exhausted),
                    steps => meter.allow(steps, || self.contrast(&mut sides, &spot)),
                };
                *spent += meter.used() - before;
                match compared {
                    Ok(Some(difference)) => return Some(difference),
                    Err(Halt::Exhausted) => deferred.push(spot),
                    _ => {}
                }
            }
            tracing::trace!(allowance, deferred = deferred.len(), steps = meter.used());
            (spots, allowance) = (deferred, allowance.saturating_mul(4));
        }
        None
    }

    fn contrast(
        &self,
        sides: &mut [Evaluator<'a, '_>; 2],
        spot: &Spot,
    ) -> Result<Option<Difference<'a>>, Halt> {
        let [source, target] = sides;
        let (expected, ty, first) = source.settle(|side| self.observe(side, spot))?;
        let (found, _, second) = target.settle(|side| self.observe(side, spot))?;
        Ok(expected.rules_out(&found, ty).then(|| {
            let contrast = Contrast::Values { at: spot.at.clone(), ty, data: [expected, found] };
            let occurrences = [(); 2].map(|()| Occurrence { action: Action::Return, site: None });
            let detail = Some((spot.subject, contrast));
            (
                Mismatch { position: 0, calls: 0, occurrences, detail, lineages: [None; 2] },
                [first, second],
            )
        }))
    }

    /// What a spot holds when the function returns.
    fn observe(
        &self,
        side: &mut Evaluator<'a, '_>,
        spot: &Spot,
    ) -> Result<(Datum, Scalar, Option<Site<'a>>), Halt> {
        let (function, end) = (side.plan.program.function, Moment::end());
        match (spot.subject, &spot.at) {
            (Subject::Operand(position), None) => {
                let value = function.body.yields[position];
                let ty = side.plan.scalar_type(value).ok_or(Halt::Inconclusive)?;
                Ok((side.value(value, &[])?, ty, None))
            }
            (Subject::Operand(position), Some(point)) => {
                let buffer = function.body.yields[position];
                let ty = function.type_of(buffer).buffer().ok_or(Halt::Inconclusive)?.element;
                if !contains(&side.shape(buffer, &[])?, point) {
                    return Err(Halt::Inconclusive);
                }
                side.read(buffer, point.clone(), end).map(|(datum, site)| (datum, ty, site))
            }
            (Subject::Input(slot), Some(point)) if side.input.contains(slot, point) => {
                let filling = side.input.filling(slot).expect("a buffer");
                let ty = self.slots[slot].ty.element().expect("a buffer");
                if !self.slots[slot].exists_in(side.plan.program.module) {
                    return Err(Halt::Inconclusive);
                }
                let (datum, site) = side.written(Backing::Input(slot), point, &end)?.unzip();
                Ok((datum.unwrap_or_else(|| Datum::exact(filling.at(point))), ty, site))
            }
            _ => Err(Halt::Inconclusive),
        }
    }

    /// The results, and the cells that stores reach with their loops at an end or anywhere.
    fn spots(&self, sides: &mut [Evaluator<'a, '_>; 2]) -> Vec<Spot> {
        let function = self.plans[0].program.function;
        let results =
            function.body.yields.iter().map(|&value| function.type_of(value).buffer()).enumerate();
        let scalars = results.clone().filter(|(_, buffer)| buffer.is_none());
        let mut spots: IndexSet<_> =
            scalars.map(|(at, _)| Spot { subject: Subject::Operand(at), at: None }).collect();
        let mut chance = SmallRng::seed_from_u64(0);
        let stores = self.plans.each_ref().map(|plan| {
            let is_store = |&node: &NodeId| matches!(plan.kind(node), Kind::Store { .. });
            Vec::from_iter((0..plan.nodes.len()).filter(is_store))
        });
        let samples = SAMPLES.min(sides[0].meter.left() as usize / 500);
        for sample in 0..samples {
            for (side, stores) in sides.iter_mut().zip(&stores).filter(|(_, all)| !all.is_empty()) {
                let (round, in_order) = (sample / stores.len(), stores.len() < samples / 2);
                let turn = if in_order { sample } else { chance.random_range(0..stores.len()) };
                let store = stores[turn % stores.len()];
                let picks = [(); 8].map(|()| {
                    match if in_order && round < 2 { round } else { chance.random_range(0..4) } {
                        0 => 0.0,
                        1 => 1.0,
                        _ => chance.random::<f64>().powi(3),
                    }
                });
                let Ok((root, point)) = side.settle(|side| stored_cell(side, store, &picks)) else {
                    continue;
                };
                let has_rank = |ty: &BufferType| ty.shape.len() == point.len();
                let of_rank = results.clone().filter(|(_, buffer)| buffer.is_some_and(has_rank));
                let subjects = match root {
                    Backing::Input(slot) => vec![Subject::Input(slot)],
                    Backing::Local(_) => of_rank.map(|(at, _)| Subject::Operand(at)).collect(),
                };
                let spot = |subject| Spot { subject, at: Some(point.clone()) };
                spots.extend(subjects.into_iter().map(spot));
            }
        }
        spots.into_iter().collect()
    }
}

/// The cell of a store when each loop round it is a given fraction of the way through.
fn stored_cell(
    side: &mut Evaluator,
    store: NodeId,
    fractions: &[f64],
) -> Result<(Backing, Point), Halt> {
    let plan = side.plan;
    let owner = |&node: &NodeId| plan.scopes[plan.nodes[node].scope].owner;
    let mut loops = Vec::from_iter(std::iter::successors(Some(store), owner));
    loops.retain(|&node| matches!(plan.kind(node), Kind::For(_)));
    let mut iteration = Iteration::new();
    for (&node, fraction) in loops.iter().rev().zip(fractions.iter().cycle()) {
        let trips = side.trips(node, &iteration)?;
        if trips.count == 0 {
            return Err(Halt::Inconclusive);
        }
        iteration.push(trips.at(((trips.count as f64 * fraction) as i64).min(trips.count - 1)));
    }
    let Kind::Store { buffer, subscripts, .. } = plan.kind(store) else { unreachable!("a store") };
    let point = side.point(subscripts, &iteration)?;
    Ok((plan.root(*buffer), side.locate(*buffer, point, &iteration)?.1))
}
