//! Finds races in a buffer that can be packed. It keeps less than [`Accesses`](super::Accesses):
//! the last load and the last store of each cell.

use super::Parallelism;
use crate::ir::Statement;

pub struct Stamps<'a> {
    /// For loads and for stores. No parallel loop runs at time zero.
    times: [Vec<u64>; 2],
    statements: [Vec<Option<&'a Statement>>; 2],
}

const LOAD: usize = 0;
const STORE: usize = 1;

/// An access to the same cell in another iteration.
pub struct Rival<'a> {
    pub statement: &'a Statement,
    /// Both store, which is no race if they store the same.
    pub both_store: bool,
}

impl<'a> Stamps<'a> {
    pub fn new(cells: usize) -> Stamps<'a> {
        let times = [LOAD, STORE].map(|_| vec![0; cells]);
        Stamps { times, statements: [LOAD, STORE].map(|_| vec![None; cells]) }
    }

    /// Notes an access, unless it has a rival.
    pub fn record(
        &mut self,
        loops: &Parallelism,
        position: usize,
        (statement, stores): (&'a Statement, bool),
    ) -> Option<Rival<'a>> {
        let concurrent = [LOAD, STORE].map(|kind| loops.is_concurrent(self.times[kind][position]));
        let rival = |kind: usize| {
            let statement = self.statements[kind][position]?;
            Some(Rival { statement, both_store: stores && kind == STORE })
        };
        match concurrent {
            [true, _] if stores => return rival(LOAD),
            [_, true] => return rival(STORE),
            // A concurrent load stays: it races with every later store that this one would.
            [true, _] => return None,
            _ => {}
        }
        self.times[usize::from(stores)][position] = loops.now();
        self.statements[usize::from(stores)][position] = Some(statement);
        None
    }

    /// Whether the buffer was used in another iteration of a running loop.
    pub fn any_concurrent(&self, loops: &Parallelism) -> bool {
        loops.is_active() && self.times.iter().flatten().any(|&time| loops.is_concurrent(time))
    }
}
