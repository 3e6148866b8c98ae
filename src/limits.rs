//! Limits on time and size.

use std::time::{Duration, Instant};

/// The most ops that a function may have.
pub const MAX_OPS: usize = 1_000_000;

/// The deepest nesting of regions, and of the loops and branches that they become.
pub const MAX_NESTING: usize = 200;

/// The deepest nesting of brackets in a file. MLIR's parser would overflow its stack on much more.
pub const MAX_BRACKETS: usize = 1000;

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

/// The most elements to which a sparse constant is expanded. A larger one is opaque.
pub const MAX_SPARSE_ELEMENTS: usize = 1 << 22;

/// A limit on size or work that a check can run into.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Ops,
    Nesting,
    ControlFlow,
    Inlining,
    Weight,
    Dataflow,
}

/// The moment at which a check gives up.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn after(time: Duration) -> Deadline {
        // The clock cannot hold every duration.
        Deadline(Instant::now() + time.min(Duration::from_secs(u32::MAX.into())))
    }

    pub fn remaining(self) -> Duration {
        self.0.saturating_duration_since(Instant::now())
    }

    pub fn passed(self) -> bool {
        Instant::now() >= self.0
    }

    /// An earlier deadline, which leaves time for the steps after this one.
    pub fn share(self, fraction: f64) -> Deadline {
        Deadline::after(self.remaining().mul_f64(fraction))
    }
}

impl Default for Deadline {
    /// One that never comes.
    fn default() -> Deadline {
        Deadline::after(Duration::MAX)
    }
}

/// Runs one level of a recursion, on a new stack segment if this one is nearly used up. MLIR's
/// worker threads have small stacks.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, level)
}
