//! A record of how each value of a run was made. Only the runs that get explained keep one.

use super::{Datum, Place, Site};
use crate::{
    ir::{Bits, Kind, Scalar, Statement},
    refute::input::Point,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};
use std::{
    hash::{Hash, Hasher},
    num::NonZeroU32,
    ops::Index,
};

/// Past this many steps only the stores to the watched cell are kept.
const STEP_LIMIT: usize = 1 << 20;

pub type Address = (Place, Point);

#[derive(Default)]
pub struct Trace<'a> {
    steps: Vec<Execution<'a>>,
    iterations: Vec<Point>,
    /// The stores to each cell that was touched.
    histories: IndexMap<Address, Vec<ExecutionId>, FxBuildHasher>,
    /// The cells of inputs whose contents on entry were used.
    pub reads: IndexSet<(usize, Point), FxBuildHasher>,
    watched: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExecutionId(NonZeroU32);

/// One execution of a constant, a scalar op, a load or a store.
pub struct Execution<'a> {
    pub statement: &'a Statement,
    pub bits: Option<Bits>,
    pub ty: Scalar,
    /// That of a load is the store that it saw.
    pub operands: [Option<ExecutionId>; 3],
    /// A hash of the expression over the inputs, which loads and stores pass on unchanged.
    pub expression: u64,
    iteration: u32,
    /// The cell, and how many stores it had seen before.
    access: Option<(u32, u32)>,
}

impl<'a> Trace<'a> {
    pub fn watching(watched: Option<Point>) -> Trace<'a> {
        Trace { watched, ..Trace::default() }
    }

    pub fn record(
        &mut self,
        site: Site<'a>,
        result: &Datum,
        ty: Scalar,
        operands: &[&Datum],
        address: Option<Address>,
    ) -> Option<ExecutionId> {
        let stores = matches!(site.statement.kind, Kind::Store { .. });
        let watched = stores && address.as_ref().map(|(_, point)| point) == self.watched.as_ref();
        if self.steps.len() >= STEP_LIMIT * (1 + usize::from(watched)) {
            return None;
        }
        let id = ExecutionId(NonZeroU32::new(self.steps.len() as u32 + 1)?);
        let mut hasher = FxHasher::default();
        match (&site.statement.kind, &address) {
            (Kind::Scalar { op, .. }, _) => {
                op.hash(&mut hasher);
                let known = |datum: &Datum| datum.step.map(|step| self[step].expression);
                operands.iter().for_each(|datum| (known(datum), &datum.bits).hash(&mut hasher));
            }
            (Kind::Load { .. }, Some(address)) => address.hash(&mut hasher),
            _ => result.bits.hash(&mut hasher),
        }
        let operands = [0, 1, 2].map(|at| operands.get(at).and_then(|datum| datum.step));
        let passed_on = operands[0].filter(|_| address.is_some());
        let expression = passed_on.map_or(hasher.finish(), |step| self[step].expression);
        let access = address.map(|address| {
            let entry = self.histories.entry(address);
            let (cell, history) = (entry.index(), entry.or_default());
            let version = history.len();
            history.extend(stores.then_some(id));
            (cell as u32, version as u32)
        });
        if self.iterations.last() != Some(&site.iteration) {
            self.iterations.push(site.iteration);
        }
        let (statement, iteration) = (site.statement, self.iterations.len() as u32 - 1);
        let bits = result.bits.clone();
        self.steps.push(Execution { statement, bits, ty, operands, expression, iteration, access });
        Some(id)
    }

    /// Whether every step was recorded.
    pub fn is_complete(&self) -> bool {
        self.steps.len() < STEP_LIMIT
    }

    pub fn site(&self, id: ExecutionId) -> Site<'a> {
        let step = &self[id];
        let iteration = self.iterations[step.iteration as usize].clone();
        Site { statement: step.statement, iteration }
    }

    /// The cell of a load or a store, and how many stores to it came before.
    pub fn access(&self, id: ExecutionId) -> Option<(&Address, usize)> {
        let (cell, version) = self[id].access?;
        Some((self.histories.get_index(cell as usize)?.0, version as usize))
    }

    pub fn history(&self, address: &Address) -> &[ExecutionId] {
        self.histories.get(address).map_or(&[], Vec::as_slice)
    }

    /// A step and all that its value was computed from.
    pub fn ancestors(&self, id: Option<ExecutionId>) -> impl Iterator<Item = ExecutionId> {
        let (mut pending, mut seen) = (Vec::from_iter(id), FxHashSet::default());
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self[next].operands.into_iter().flatten().filter(|&id| seen.insert(id)));
            Some(next)
        })
    }
}

impl<'a> Index<ExecutionId> for Trace<'a> {
    type Output = Execution<'a>;
    fn index(&self, id: ExecutionId) -> &Execution<'a> {
        &self.steps[id.0.get() as usize - 1]
    }
}
