//! The CPU time that a thread has spent, itself or through a worker that it waited for.
#![allow(unsafe_code)]

use std::{
    cell::Cell,
    os::unix::thread::JoinHandleExt,
    thread::JoinHandle,
    time::{Duration, Instant},
};

thread_local! {
    static OWN: Clock = Clock::of_thread(unsafe { libc::pthread_self() });
    /// The time that workers spent for this thread.
    static CHARGED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// When this thread last read its own clock, and what it read.
    static LATEST: Cell<(Instant, Duration)> = Cell::new(read_own());
}

/// The CPU clock of one thread, which any thread may read.
#[derive(Clone, Copy, Debug)]
pub struct Clock(libc::clockid_t);

/// A time on the clock of one thread, which any thread may watch for.
#[derive(Clone, Copy, Debug)]
pub struct Alarm(Clock, Duration);

/// The time that the calling thread has spent.
pub fn spent() -> Duration {
    LATEST.set(read_own());
    LATEST.get().1 + CHARGED.get()
}

/// Whether [`spent`] has reached `time`. A CPU clock takes a system call to read, but it cannot
/// outrun the wall clock, which takes none.
pub fn has_spent(time: Duration) -> bool {
    let (then, own) = LATEST.get();
    let at_least = own + CHARGED.get();
    at_least >= time || (at_least + then.elapsed() >= time && spent() >= time)
}

/// Adds a worker's time to that of the calling thread.
pub fn charge(time: Duration) {
    CHARGED.set(CHARGED.get() + time);
}

impl Clock {
    pub fn of<T>(thread: &JoinHandle<T>) -> Clock {
        Clock::of_thread(thread.as_pthread_t())
    }

    /// `None` once the thread has ended.
    pub fn read(self) -> Option<Duration> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        let status = unsafe { libc::clock_gettime(self.0, &mut time) };
        (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// The thread must be neither joined nor detached.
    fn of_thread(thread: libc::pthread_t) -> Clock {
        let mut id = 0;
        let status = unsafe { libc::pthread_getcpuclockid(thread, &mut id) };
        assert_eq!(status, 0, "a running thread has a CPU clock");
        Clock(id)
    }
}

impl Alarm {
    /// For when [`spent`] reaches `time`, if nothing more is charged.
    pub fn at(time: Duration) -> Alarm {
        Alarm(OWN.with(|own| *own), time.saturating_sub(CHARGED.get()))
    }

    pub fn rings(self) -> bool {
        self.0.read().is_some_and(|now| now >= self.1)
    }
}

fn read_own() -> (Instant, Duration) {
    (Instant::now(), OWN.with(|own| own.read()).expect("the calling thread has not ended"))
}
