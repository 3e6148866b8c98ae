//! Remembers the answers that took long, since each pass of a pipeline asks them again.

use super::{Answer, Dim, Isl};
use crate::{ir::Cond, limits::Deadline};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

/// An answer that comes faster is not worth its memory.
const SLOW: Duration = Duration::from_millis(1);
const MAX_KEPT: usize = 10_000;

static KNOWN: LazyLock<RwLock<FxHashMap<Cond<Dim>, Answer<bool>>>> = LazyLock::new(RwLock::default);

/// Whether no tuple of so many outputs meets a condition.
pub fn is_unsatisfiable(outputs: usize, cond: Cond<Dim>, deadline: Deadline) -> Answer<bool> {
    if let Some(known) = KNOWN.read().get(&cond) {
        return *known;
    }
    let start = Instant::now();
    let answer = Isl::new(0, deadline).relation(0, outputs, &cond).and_then(|it| it.is_empty());
    // With time left, isl has given up for its budget of operations, and would do so again.
    if start.elapsed() > SLOW && !deadline.passed() && KNOWN.read().len() < MAX_KEPT {
        KNOWN.write().insert(cond, answer);
    }
    answer
}
