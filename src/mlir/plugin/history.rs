//! What function passes did inside one pass on a module. They run on several threads, so the
//! callers of a changed function can be checked only afterward, from these copies.
//!
//! Each function goes through its pipeline at its own pace. The module is put together as if every
//! function had been through one pass before any began the next.

use super::{lock, snapshot::Snapshot};
use crate::{
    check::Callers,
    ir::Name,
    mlir::{Symbol, Table, api::Operation, parallel_map},
    report::Pass,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, sync::Mutex};

/// By the live function, which may be gone by now.
#[derive(Default)]
pub struct History(FxHashMap<Operation, Versions>);

/// How one pass changed one function.
pub struct Change {
    pub pass: Pass,
    pub before: Snapshot,
    pub proved: bool,
}

/// One pass over one module, and the callers of what it changed.
pub struct Stage {
    pub pass: Pass,
    pub module: Operation,
    pub callers: Callers,
    /// The functions that were not proved by themselves.
    pub unproved: Vec<Name>,
}

#[derive(Default)]
struct Versions {
    /// How many validated passes have run on the function.
    passes: usize,
    steps: Vec<Step>,
}

struct Step {
    /// How many validated passes came before.
    position: usize,
    change: Change,
    /// `None` for as long as the live function will do.
    after: Option<Snapshot>,
    /// Before and after.
    symbols: [Symbol; 2],
}

impl History {
    /// Notes each validated pass on a function, whether it made a change or not.
    pub fn add(&mut self, function: Operation, change: Option<Change>) {
        let versions = self.0.entry(function).or_default();
        versions.steps.extend(change.map(|change| Step {
            position: versions.passes,
            symbols: [change.before.op, function].map(Symbol::of),
            after: None,
            change,
        }));
        versions.passes += 1;
    }

    /// To be called before anything more may change `function`. Returns a copy if it needed one.
    pub fn preserve(history: &Mutex<History>, function: Operation) -> Option<Snapshot> {
        lock(history).open_step(function)?;
        // Other threads need not wait for this.
        let copy = Snapshot::of(function);
        let mut history = lock(history);
        let step = history.open_step(function)?;
        step.symbols[1] = Symbol::of(copy.op);
        Some(step.after.insert(copy).clone())
    }

    /// The stages in `module` and those nested in it that have callers to check, in order. They
    /// refer to the copies in this history.
    pub fn stages(&self, module: Operation) -> Vec<Stage> {
        if self.0.values().all(|versions| versions.steps.is_empty()) {
            return Vec::new();
        }
        let nested = module.children().filter(|op| op.is_symbol_table());
        let mut stages = Vec::from_iter(nested.flat_map(|nested| self.stages(nested)));
        let table = Table::of(module);
        let unnamed = Vec::from_iter(table.rest.iter().map(|&op| Symbol::of(op)));
        let live = Vec::from_iter(table.symbols.values().chain(&unnamed));
        let steps = || live.iter().flat_map(|symbol| self.steps(symbol));
        let changed = FxHashSet::from_iter(steps().map(|step| &*step.symbols[1].name));
        let calls_one =
            |user: &&Symbol| user.references().iter().any(|found| changed.contains(&*found.symbol));
        // A call that is gone by now was proved not to matter.
        if changed.is_empty() || !parallel_map(module, &live, calls_one).contains(&true) {
            return stages;
        }
        for (position, pass) in BTreeSet::from_iter(steps().map(Step::stage)) {
            let sides = live.iter().map(|symbol| self.round((position, pass), symbol));
            let Some(callers) = Callers::find(&Vec::from_iter(sides)) else { continue };
            let unproved = steps().filter(|it| it.stage() == (position, pass) && !it.change.proved);
            let unproved = unproved.map(|step| step.symbols[0].name.clone()).collect();
            stages.push(Stage { pass: pass.clone(), module, callers, unproved });
        }
        stages
    }

    fn open_step(&mut self, function: Operation) -> Option<&mut Step> {
        self.0.get_mut(&function)?.steps.last_mut().filter(|step| step.after.is_none())
    }

    /// A symbol as it was before and after a stage.
    fn round<'a>(&'a self, stage: (usize, &Pass), live: &'a Symbol) -> [&'a Symbol; 2] {
        match self.steps(live).find(|step| step.position >= stage.0) {
            Some(step) if step.stage() == stage => step.symbols.each_ref(),
            Some(later) => [&later.symbols[0]; 2],
            None => [live; 2],
        }
    }

    fn steps<'a>(&'a self, live: &'a Symbol) -> impl Iterator<Item = &'a Step> {
        let steps = self.0.get(&live.op).into_iter().flat_map(|versions| &versions.steps);
        // A new function may have taken the address of one that is gone.
        steps.filter(|step| step.symbols[1].name == live.name)
    }
}

impl Step {
    fn stage(&self) -> (usize, &Pass) {
        (self.position, &self.change.pass)
    }
}
