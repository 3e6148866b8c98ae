//! Z3 and isl behind small typed interfaces, with budgets.

pub mod isl;
pub mod z3;

use std::sync::{Mutex, MutexGuard};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under the lock")
}
