//! Runs loop nests as machine code.
//!
//! The interpreter still drives the run. It hands over each nest of scalar ops, loads and stores,
//! and keeps allocations, views, calls and all that is observed. Compiled code reports no fault
//! itself: at a failed check it stops, and the interpreter runs that one statement again.

mod host;
mod independence;
mod jit;
mod launch;
mod nest;
#[cfg(test)]
mod tests;
mod translate;

use super::{Lifetimes, Packed, Words};
use crate::ir::{Function, Statement};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// This many compiled statements count as one step of the interpreter.
const WORK_PER_STEP: u64 = 1024;

/// What the compiled runs of a pair share.
#[derive(Default)]
pub struct Compiler {
    /// `None` until it is needed, and then `None` inside if this machine cannot run new code.
    jit: Option<Option<jit::Jit>>,
    lifetimes: FxHashMap<*const Function, Rc<Lifetimes>>,
    /// What the long nests gave on the present input, by a digest of their code and operands. So
    /// the layers that a pass left alone run once, up to the first that differs.
    results: FxHashMap<u128, (Vec<Packed>, Vec<Words>)>,
}

/// The loops that one run has met. `None` is one that cannot be compiled.
pub type Nests<'a> = FxHashMap<*const Statement, Option<Box<nest::Nest<'a>>>>;

impl Compiler {
    #[cfg(test)]
    pub fn has_code(&self) -> bool {
        self.jit.iter().flatten().any(jit::Jit::has_code)
    }

    pub fn forget_results(&mut self) {
        self.results.clear();
    }

    pub fn lifetimes(&mut self, function: &Function) -> Rc<Lifetimes> {
        self.lifetimes.entry(function).or_insert_with(|| Lifetimes::of(function).into()).clone()
    }
}
