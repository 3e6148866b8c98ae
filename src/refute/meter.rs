//! Counts the steps of a run or a probe.

use crate::limits::Deadline;
use std::cell::Cell;

/// The clock is read once in this many steps.
const CLOCK_INTERVAL: u64 = 1 << 12;

pub struct Meter {
    used: Cell<u64>,
    limit: Cell<u64>,
    deadline: Deadline,
    late: Cell<bool>,
}

impl Meter {
    pub fn new(limit: u64, deadline: Deadline) -> Meter {
        Meter { used: 0.into(), limit: limit.into(), deadline, late: deadline.passed().into() }
    }

    /// Gives whether the steps were there.
    pub fn charge(&self, steps: u64) -> bool {
        let before = self.used.replace(self.used() + steps);
        if before / CLOCK_INTERVAL != self.used() / CLOCK_INTERVAL {
            self.late.set(self.deadline.passed());
        }
        self.left() > 0
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }

    pub fn left(&self) -> u64 {
        if self.late.get() { 0 } else { self.limit.get().saturating_sub(self.used()) }
    }

    /// Lets `work` take at most so many of the steps that are left.
    pub fn allow<T>(&self, steps: u64, work: impl FnOnce() -> T) -> T {
        let limit = self.limit.replace(self.used() + steps.min(self.left()));
        let result = work();
        self.limit.set(limit);
        result
    }
}
