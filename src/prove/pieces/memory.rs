//! Remembers the regions that were proved, since layers repeat and so do checks along a pipeline.
//!
//! The key is the digest of all that the methods are given, so it holds each fact and assumption
//! that a proof can have used.

use super::region::Closed;
use crate::{
    ir::Term,
    limits::Deadline,
    problem::Hint,
    prove::{Effort, Input, Proof, Stuck, arena::Digest, strategy::Strategy, values::Options},
};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, RwLock};

/// The most proofs that the process keeps. One takes about 200 bytes.
const MAX_KEPT: usize = 100_000;

/// The share of the time left that one region gets, so that a wrong guess starves no right one.
const REGION_SHARE: f64 = 0.5;

/// The proofs of the whole process. They hold no explanation, which would point into a context.
static PROVED: LazyLock<RwLock<FxHashMap<Digest, Proof>>> = LazyLock::new(RwLock::default);

/// What one check has tried.
pub struct Memory {
    pub explain: bool,
    floats: Options,
    inputs: Vec<(Term, Input)>,
    /// The regions that failed. They resume where they stopped if there is more effort to spend.
    failed: FxHashMap<Digest, Strategy>,
}

impl Memory {
    pub fn new(floats: Options, inputs: Vec<(Term, Input)>) -> Memory {
        Memory { explain: false, floats, inputs, failed: FxHashMap::default() }
    }

    /// That of the same check, had it tried nothing.
    pub fn blank(&self) -> Memory {
        Memory { explain: self.explain, ..Memory::new(self.floats, self.inputs.clone()) }
    }

    pub fn prove(
        &mut self,
        closed: Closed,
        effort: Effort,
        deadline: Deadline,
    ) -> Result<Proof, Stuck> {
        let Closed { arena, steps, facts, inputs } = closed;
        let key = arena.digest((&steps, Vec::from_iter(facts.guards()), self.floats));
        let known = PROVED.read().expect("no panic holds the lock").get(&key).cloned();
        if let Some(proof) = known.filter(|_| !self.explain) {
            return Ok(proof);
        }
        let until = deadline.share(REGION_SHARE);
        let mut strategy = self.failed.remove(&key).unwrap_or_else(|| {
            let input = |[term, copy]: [Term; 2]| {
                self.inputs.iter().find(|(known, _)| *known == term).map(|(_, it)| (copy, *it))
            };
            let inputs = inputs.into_iter().filter_map(input).collect();
            Strategy::new(arena, steps, inputs, facts, self.floats, until)
        });
        strategy.prover.explain = self.explain;
        if !strategy.run(effort, until) {
            let mut stuck = strategy.stuck();
            // The arguments of a region are not those of the function.
            stuck.hints.iter_mut().for_each(|hint: &mut Hint| hint.cells.clear());
            self.failed.insert(key, strategy);
            return Err(stuck);
        }
        let (proof, mut proved) =
            (strategy.proof(), PROVED.write().expect("no panic holds the lock"));
        if proved.len() < MAX_KEPT {
            proved.insert(key, Proof { rewrites: Vec::new(), ..proof.clone() });
        }
        Ok(proof)
    }
}
