//! Holds all of one check to its time and its memory, also import, which is given no deadline.

use super::Deadline;
use crate::clock;
use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    time::{Duration, Instant},
};

/// The memory is looked at this often. Most checks are over before the first look.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);
/// One checkpoint in this many reads the clock.
const CHECKPOINT_INTERVAL: u32 = 1 << 10;

thread_local! {
    static WATCH: Cell<Option<Watch>> = const { Cell::new(None) };
    static CHECKPOINTS: Cell<u32> = const { Cell::new(0) };
}

#[derive(Clone, Copy)]
struct Watch {
    deadline: Deadline,
    /// By how many bytes the process may grow from the first look.
    allowance: usize,
    first_look: Option<usize>,
    next_look: Instant,
    out_of_memory: bool,
}

/// How work ended that was [watched](Deadline::watch).
pub struct Watched<T> {
    /// `None` if a checkpoint ended it.
    pub result: Option<T>,
    pub out_of_memory: bool,
}

/// What a checkpoint unwinds with.
struct Interrupt;

impl Deadline {
    /// Runs `work`, in which a [`checkpoint`] ends it once this deadline has passed. If the process
    /// grows by more than `bytes`, that uses up the time, so all that heeds a deadline stops.
    pub fn watch<T>(self, bytes: usize, work: impl FnOnce() -> T) -> Watched<T> {
        let outer = WATCH.replace(Some(Watch {
            deadline: self,
            allowance: bytes,
            first_look: None,
            next_look: Instant::now() + LOOK_INTERVAL,
            out_of_memory: false,
        }));
        CHECKPOINTS.set(0);
        let result = catch_unwind(AssertUnwindSafe(work));
        let out_of_memory = WATCH.replace(outer).is_some_and(|watch| watch.out_of_memory);
        match result {
            Err(panic) if !panic.is::<Interrupt>() => resume_unwind(panic),
            result => Watched { result: result.ok(), out_of_memory },
        }
    }
}

/// Unwinds if the watched work is out of time. Call it for each unit of work, but never below a
/// frame of C++.
pub fn checkpoint() {
    CHECKPOINTS.set((CHECKPOINTS.get() + 1) % CHECKPOINT_INTERVAL);
    if CHECKPOINTS.get() == 0 && WATCH.get().is_some_and(|watch| watch.deadline.passed()) {
        resume_unwind(Box::new(Interrupt));
    }
}

pub(super) fn look_at_memory() {
    let Some(mut watch) = WATCH.get().filter(|it| it.next_look <= Instant::now()) else { return };
    watch.next_look = Instant::now() + LOOK_INTERVAL;
    if let Some(now) = memory_stats::memory_stats().map(|stats| stats.physical_mem)
        && now.saturating_sub(*watch.first_look.get_or_insert(now)) > watch.allowance
    {
        watch.out_of_memory = true;
        clock::charge(watch.deadline.remaining());
    }
    WATCH.set(Some(watch));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn many_checkpoints() {
        (0..2 * CHECKPOINT_INTERVAL).for_each(|_| checkpoint());
    }

    #[test]
    fn a_checkpoint_ends_only_work_that_is_watched_and_late() {
        let (late, early) = (Deadline::after(Duration::ZERO), Deadline::default());
        assert!(late.watch(usize::MAX, many_checkpoints).result.is_none());
        assert!(early.watch(usize::MAX, many_checkpoints).result.is_some());
        assert!(catch_unwind(many_checkpoints).is_ok());
    }

    #[test]
    fn memory_that_runs_out_ends_each_deadline() {
        let deadline = Deadline::after(Duration::from_secs(1000));
        let (inner, mut hoard) = (deadline.share(0.5), Vec::new());
        let watched = deadline.watch(16 << 20, || {
            while !inner.passed() && hoard.len() < 1000 {
                hoard.push(vec![1u8; 1 << 20]);
                std::thread::sleep(LOOK_INTERVAL / 10);
            }
        });
        assert!(watched.out_of_memory && deadline.passed() && hoard.len() < 1000);
    }
}
