//! What function passes did inside one pass on a module. They run on several threads, so the
//! callers of a changed function can be checked only afterward, from these copies.
//!
//! Each function goes through its pipeline at its own pace. The module is put together as if every
//! function had been through one pass before any began the next.

use crate::{
    check::Callers,
    ir::Name,
    mlir::{
        Snapshot, Symbol,
        api::{Address, Operation},
        is_script, parallel_map,
    },
    report::Pass,
};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// By the live function, which may be gone by now.
#[derive(Default)]
pub struct History(FxHashMap<Address, Versions>);

/// How one pass changed one function.
pub struct Change {
    pub pass: Pass,
    pub before: Snapshot,
    pub proved: bool,
}

/// One pass over one module, and the callers of what it changed.
pub struct Stage<'a> {
    pub pass: Pass,
    pub module: Operation<'a>,
    pub callers: Callers<'a>,
    /// The functions that were not proved by themselves.
    pub unproved: Vec<Name>,
}

#[derive(Default)]
struct Versions {
    /// How many validated passes have run on the function.
    passes: usize,
    edits: Vec<Edit>,
}

struct Edit {
    /// How many validated passes came before.
    position: usize,
    change: Change,
    /// `None` for as long as the live function will do.
    after: Option<Snapshot>,
    /// That of the function afterward.
    name: Name,
}

/// An op of a module, and what it was before and after each edit.
struct Life<'a> {
    now: Symbol<'a>,
    edits: Vec<(&'a Edit, [Symbol<'a>; 2])>,
}

impl History {
    /// Notes each validated pass on a function, whether it made a change or not.
    pub fn add(&mut self, function: Operation, change: Option<Change>) {
        let versions = self.0.entry(function.address()).or_default();
        versions.edits.extend(change.map(|change| Edit {
            position: versions.passes,
            name: function.symbol().unwrap_or_default().into(),
            after: None,
            change,
        }));
        versions.passes += 1;
    }

    /// To be called before anything more may change `function`. Returns a copy if it needed one.
    pub fn preserve(history: &Mutex<History>, function: Operation) -> Option<Snapshot> {
        history.lock().open_edit(function)?;
        // Other threads need not wait for this.
        let copy = Snapshot::of(function);
        Some(history.lock().open_edit(function)?.after.insert(copy).clone())
    }

    /// Whether each stage in `module`, or in one nested in it, that has callers passes `check`.
    /// They come in order.
    pub fn all_stages(&self, module: Operation, check: &dyn Fn(Stage) -> bool) -> bool {
        if self.0.values().all(|versions| versions.edits.is_empty()) {
            return true;
        }
        let mut nested = module.children().filter(|op| op.is_symbol_table());
        if !nested.all(|inner| self.all_stages(inner, check)) {
            return false;
        }
        let ops = module.children().filter(|&op| !is_script(op));
        let lives = Vec::from_iter(ops.map(|op| self.life(op)));
        let edits = || lives.iter().flat_map(|life| &life.edits);
        let changed = FxHashSet::from_iter(edits().map(|(edit, _)| &edit.name));
        let calls_one =
            |user: &Life| user.now.references().iter().any(|name| changed.contains(name));
        // A call that is gone by now was proved not to matter.
        if changed.is_empty()
            || !parallel_map(&Symbol::of(module), &lives, calls_one).contains(&true)
        {
            return true;
        }
        BTreeSet::from_iter(edits().map(|(edit, _)| edit.stage())).into_iter().all(|stage| {
            let sides = Vec::from_iter(lives.iter().map(|life| life.round(stage)));
            let unproved = edits().filter(|(it, _)| it.stage() == stage && !it.change.proved);
            let unproved = unproved.map(|(_, [before, _])| before.name.clone()).collect();
            let pass = stage.1.clone();
            Callers::find(&sides)
                .is_none_or(|callers| check(Stage { pass, module, callers, unproved }))
        })
    }

    fn open_edit(&mut self, function: Operation) -> Option<&mut Edit> {
        self.0.get_mut(&function.address())?.edits.last_mut().filter(|edit| edit.after.is_none())
    }

    fn life<'a>(&'a self, live: Operation<'a>) -> Life<'a> {
        let now = Symbol::of(live);
        let edits = self.0.get(&live.address()).into_iter().flat_map(|versions| &versions.edits);
        // A new function may have taken the address of one that is gone.
        let edits = edits.filter(|edit| edit.name == now.name).map(|edit| {
            let after = edit.after.as_ref().map_or(live, Snapshot::op);
            (edit, [edit.change.before.op(), after].map(Symbol::of))
        });
        Life { edits: edits.collect(), now }
    }
}

impl Life<'_> {
    /// The symbol as it was before and after a stage.
    fn round(&self, stage: (usize, &Pass)) -> [&Symbol<'_>; 2] {
        match self.edits.iter().find(|(edit, _)| edit.position >= stage.0) {
            Some((edit, sides)) if edit.stage() == stage => sides.each_ref(),
            Some((_, [later, _])) => [later; 2],
            None => [&self.now; 2],
        }
    }
}

impl Edit {
    fn stage(&self) -> (usize, &Pass) {
        (self.position, &self.change.pass)
    }
}
