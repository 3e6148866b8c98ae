//! Numbers the passes of a pipeline. Functions go through theirs on several threads, and a pass has
//! one number for all of them.

use crate::{
    mlir::api::{Address, Operation},
    report::Run,
};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Order {
    pub run: Run,
    counts: Mutex<FxHashMap<Address, Count>>,
}

/// The highest positions so far. Those of an op that is gone are below those of its parent.
#[derive(Clone, Copy, Default)]
struct Count {
    on_op: usize,
    inside: usize,
}

impl Order {
    /// The position of a pass that starts on `op`. Only one that `counts` takes a new one.
    pub fn begin(&self, op: Operation, counts: bool) -> usize {
        let mut all = self.counts.lock();
        let earlier = op.ancestors().filter_map(|it| Some(all.get(&it.address())?.on_op));
        let position = earlier.max().unwrap_or(0) + usize::from(counts);
        all.entry(op.address()).or_default().on_op = position;
        position
    }

    /// The next pass on `op` comes after all that ran inside it.
    pub fn end(&self, op: Operation) {
        let mut all = self.counts.lock();
        let own = all.entry(op.address()).or_default();
        own.on_op = own.on_op.max(own.inside);
        let reached = own.on_op;
        for outer in op.ancestors().skip(1) {
            let outer = all.entry(outer.address()).or_default();
            outer.inside = outer.inside.max(reached);
        }
    }
}
