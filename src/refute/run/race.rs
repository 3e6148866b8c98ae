//! Finds races while the iterations of parallel loops run one after another.

use super::stop::Site;
use crate::refute::input::Point;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// For each running parallel loop, the time that its finished iterations took. An access made in
/// such a span could as well happen now.
#[derive(Default)]
pub struct Parallelism(Vec<Range<u64>>);

/// The last store to each cell of a buffer and one load of it, from within parallel loops.
#[derive(Default)]
pub struct Accesses<'a>(FxHashMap<Point, [Option<(u64, Site<'a>)>; 2]>);

impl Parallelism {
    pub fn is_active(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn enter(&mut self, now: u64) {
        self.0.push(now..now);
    }

    pub fn next_iteration(&mut self, now: u64) {
        self.0.last_mut().expect("a parallel loop was entered").end = now;
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    fn is_concurrent(&self, time: u64) -> bool {
        self.0.iter().any(|span| span.contains(&time))
    }
}

impl<'a> Accesses<'a> {
    /// Notes an access, and gives one that it races with.
    pub fn record(
        &mut self,
        loops: &Parallelism,
        point: &Point,
        stores: bool,
        access: (u64, Site<'a>),
    ) -> Option<Site<'a>> {
        let [load, store] = self.0.entry(point.clone()).or_default();
        let concurrent = |earlier: &Option<(u64, Site<'a>)>| {
            earlier.as_ref().filter(|(time, _)| loops.is_concurrent(*time)).map(|(_, s)| s.clone())
        };
        let race = concurrent(store).or_else(|| concurrent(load).filter(|_| stores));
        if stores {
            *store = Some(access);
        } else if concurrent(load).is_none() {
            // A concurrent load stays: it races with every later store that this one would.
            *load = Some(access);
        }
        race
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the buffer was used in another iteration of a running loop.
    pub fn any_concurrent(&self, loops: &Parallelism) -> bool {
        self.0.values().flatten().flatten().any(|(time, _)| loops.is_concurrent(*time))
    }
}
