//! Finds races while the iterations of parallel loops run one after another.

use super::{Datum, Site};
use crate::refute::input::Point;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Default)]
pub struct Parallelism {
    /// Ticks as each iteration of a parallel loop begins.
    now: u64,
    /// For each running parallel loop, the time that its finished iterations took. An access made
    /// in such a span could as well happen now.
    spans: Vec<Range<u64>>,
}

/// The accesses to each cell of a buffer from within parallel loops that may yet race.
#[derive(Default)]
pub struct Accesses<'a>(FxHashMap<Point, Cell<'a>>);

#[derive(Default)]
struct Cell<'a> {
    load: Option<Access<'a>>,
    stores: SmallVec<[Access<'a>; 1]>,
}

pub struct Access<'a> {
    pub time: u64,
    pub site: Site<'a>,
    /// `None` for a load.
    pub stored: Option<Datum>,
}

/// What an access meets.
pub enum Conflict<'a> {
    Race(Site<'a>),
    /// Two stores whose values may be the same, which is no race.
    Open,
}

impl Parallelism {
    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn is_active(&self) -> bool {
        !self.spans.is_empty()
    }

    pub fn enter(&mut self) {
        self.now += 1;
        self.spans.push(self.now..self.now);
    }

    pub fn next_iteration(&mut self) {
        self.now += 1;
        self.spans.last_mut().expect("a parallel loop was entered").end = self.now;
    }

    pub fn leave(&mut self) {
        self.spans.pop();
    }

    pub fn is_concurrent(&self, time: u64) -> bool {
        self.spans.iter().any(|span| span.contains(&time))
    }

    /// Whether no other iteration of a running loop can see a buffer that was made at this time.
    pub fn is_private(&self, born: u64) -> bool {
        self.spans.last().is_none_or(|innermost| innermost.end <= born)
    }

    /// Whether a later iteration of some running loop could race with what happened at `time`.
    fn is_running(&self, time: u64) -> bool {
        self.spans.first().is_some_and(|outermost| outermost.start <= time)
    }
}

impl<'a> Accesses<'a> {
    /// Notes an access. Stores of one value to a cell that no other iteration reads are no race.
    pub fn record(
        &mut self,
        loops: &Parallelism,
        point: &Point,
        access: Access<'a>,
    ) -> Option<Conflict<'a>> {
        let Cell { load, stores } = self.0.entry(point.clone()).or_default();
        let is_concurrent = |earlier: &&Access| loops.is_concurrent(earlier.time);
        let race = |other: &Access<'a>| Conflict::Race(other.site.clone());
        let Some(stored) = &access.stored else {
            // A concurrent load stays: it races with every later store that this one would.
            if !load.iter().any(|load| is_concurrent(&load)) {
                *load = Some(access);
            }
            return stores.iter().find(is_concurrent).map(race);
        };
        if let Some(load) = load.iter().find(is_concurrent) {
            return Some(race(load));
        }
        let mut is_known = false;
        let concurrent = stores.iter().filter(is_concurrent);
        for (other, value) in concurrent.flat_map(|store| Some((store, store.stored.as_ref()?))) {
            match value.is_exact() && stored.is_exact() {
                true if value.bits == stored.bits => is_known = true,
                true => return Some(race(other)),
                false => return Some(Conflict::Open),
            }
        }
        // Of two stores with different values, one races with whatever comes. So two are enough.
        let differs =
            |other: &mut Access| other.stored.as_ref().map(|d| &d.bits) != Some(&stored.bits);
        if !is_known {
            stores.retain(|other| loops.is_running(other.time) && differs(other));
            stores.drain(..stores.len().saturating_sub(1));
            stores.push(access);
        }
        None
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the buffer was used in another iteration of a running loop.
    pub fn any_concurrent(&self, loops: &Parallelism) -> bool {
        let mut accesses = self.0.values().flat_map(|cell| cell.load.iter().chain(&cell.stores));
        accesses.any(|access| loops.is_concurrent(access.time))
    }
}
