//! Parallel work on MLIR's own threads.

use super::Symbol;
use mlir_sys::MlirContext;
use parking_lot::Mutex;
use std::{
    ffi::c_void,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

/// Maps `items` in order, on the threads of the context of `symbol` if it has any.
pub fn parallel_map<T: Sync, R: Send>(
    symbol: &Symbol,
    items: &[T],
    job: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    type Job<'a> = &'a (dyn Fn(usize) + Sync);
    unsafe extern "C" fn run(index: usize, job: *const c_void) {
        unsafe { (*job.cast::<Job>())(index) }
    }

    let slots: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    // A panic cannot unwind through C++, so it is carried round it.
    let fill: Job = &|index| {
        let result = catch_unwind(AssertUnwindSafe(|| job(&items[index])));
        *slots[index].lock() = Some(result);
    };
    let context = symbol.op.context().to_raw();
    unsafe { hecParallelFor(context, items.len(), run, (&raw const fill).cast()) };
    let results = slots.into_iter().map(|slot| slot.into_inner().expect("every job ran"));
    results.map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))).collect()
}

// From passes/Context.cpp.
unsafe extern "C" {
    fn hecParallelFor(
        context: MlirContext,
        count: usize,
        job: unsafe extern "C" fn(usize, *const c_void),
        data: *const c_void,
    );
}
