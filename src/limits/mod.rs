//! Limits on time and size.

mod watch;

pub use watch::{Watched, checkpoint};

use crate::clock;
use std::{marker::PhantomData, time::Duration};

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

/// By how much the memory of the process may grow during one check.
pub const MAX_MEMORY_GIB: usize = 4;

/// A limit on size or work that a check can run into.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Ops,
    Nesting,
    ControlFlow,
    Inlining,
    Weight,
    Dataflow,
    Memory,
}

/// The moment at which a check gives up. It counts CPU time, so that a verdict does not depend on
/// what else the machine is doing, and so it belongs to the thread that made it.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    /// A value of [`clock::spent`].
    end: Duration,
    not_send: PhantomData<*const ()>,
}

impl Deadline {
    pub fn after(time: Duration) -> Deadline {
        // Leaves room to compute with it.
        let time = time.min(Duration::from_secs(u32::MAX.into()));
        Deadline { end: clock::spent() + time, not_send: PhantomData }
    }

    pub fn remaining(self) -> Duration {
        self.end.saturating_sub(clock::spent())
    }

    /// Cheap enough for an inner loop.
    pub fn passed(self) -> bool {
        watch::look_at_memory();
        clock::has_spent(self.end)
    }

    /// This deadline for another thread to watch, while this one charges no other's time.
    pub fn alarm(self) -> clock::Alarm {
        clock::Alarm::at(self.end)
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn waiting_uses_up_no_time() {
        let deadline = Deadline::after(Duration::from_millis(200));
        let alarm = deadline.alarm();
        thread::sleep(Duration::from_millis(300));
        assert!(!deadline.passed() && !alarm.rings());
    }

    #[test]
    fn work_does_and_another_thread_sees_it() {
        let deadline = Deadline::after(Duration::from_millis(10));
        let alarm = deadline.alarm();
        while !deadline.passed() {}
        assert!(deadline.remaining().is_zero());
        assert!(thread::spawn(move || alarm.rings()).join().unwrap());
    }

    #[test]
    fn so_does_work_that_is_charged() {
        let deadline = Deadline::after(Duration::from_secs(1000));
        clock::charge(Duration::from_secs(1000));
        assert!(deadline.passed() && deadline.alarm().rings());
    }
}
