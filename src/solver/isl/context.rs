//! Each thread's isl context, and the watchdog that ends a call at its deadline.

use crate::{clock::Alarm, limits::Deadline};
use isl_rs::{Context, Options};
use parking_lot::Mutex;
use std::{
    sync::{Arc, Once, Weak},
    thread,
    time::Duration,
};

/// The most operations that one call may take. That is the same on every machine, but it bounds no
/// time, since one operation on long numbers can be slow.
const OPERATIONS_PER_CALL: u64 = 600_000;

/// How often the watchdog looks at the deadlines.
const ROUND: Duration = Duration::from_millis(50);

static ALL: Mutex<Vec<Weak<Watched>>> = Mutex::new(Vec::new());

thread_local! {
    static OWN: Arc<Watched> = Watched::new();
}

struct Watched {
    context: Context,
    /// That of the latest call. The lock keeps the watchdog from ending the next one.
    alarm: Mutex<Option<Alarm>>,
}

/// Lends this thread's context.
pub fn with<T>(work: impl FnOnce(&Context) -> T) -> T {
    OWN.with(|own| work(&own.context))
}

/// Gives this thread's context a new budget.
pub fn begin_call(deadline: Deadline) {
    OWN.with(|own| {
        let mut watched = own.alarm.lock();
        *watched = Some(deadline.alarm());
        own.context.set_max_operations(OPERATIONS_PER_CALL);
        own.context.reset_error();
        own.context.reset_operations();
    })
}

impl Watched {
    fn new() -> Arc<Watched> {
        const CONTINUE_QUIETLY: i32 = 1;
        let context = Context::alloc();
        Options::set_on_error(&context, CONTINUE_QUIETLY).expect("isl has this option");
        let watched = Arc::new(Watched { context, alarm: Mutex::default() });
        ALL.lock().push(Arc::downgrade(&watched));

        static WATCHDOG: Once = Once::new();
        WATCHDOG.call_once(|| {
            let builder = thread::Builder::new().name("isl watchdog".into());
            builder.spawn(watch).expect("a thread can be started");
        });
        watched
    }
}

fn watch() {
    loop {
        thread::sleep(ROUND);
        ALL.lock().retain(|watched| {
            let Some(watched) = watched.upgrade() else { return false };
            let alarm = watched.alarm.lock();
            // Not `abort`: that error has no message, and isl-rs follows the null pointer.
            if alarm.is_some_and(Alarm::rings) {
                watched.context.set_max_operations(1);
            }
            true
        });
    }
}
