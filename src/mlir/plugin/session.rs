//! What happens round each pass: a copy of the IR before it, and a check after it.

use super::{PassKind, Running};
use crate::{
    check::{self, Finding, Options, Outcome},
    mlir::{Owned, Symbol, SymbolKind, Table, api::Operation, identical},
    report::{Cause, KnownFailures, OnUnknown, Reporter, remark},
};
use rustc_hash::FxHashMap;
use std::{
    iter::successors,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

/// The plugin's state for one context.
pub struct Session {
    pub options: Options,
    pub known: KnownFailures,
    pub on_unknown: OnUnknown,
    pub stats: bool,
    pub validate_all: bool,
    /// Whether the host verifies the IR after each pass.
    pub host_verifies: bool,
    /// The passes that are running now, on any thread, outermost first.
    pub frames: Mutex<Vec<(Operation, Frame)>>,
}

/// What a running pass means to the passes that run inside it.
#[derive(Clone)]
pub enum Frame {
    /// It is validated as a whole, so they need not be.
    Validated,
    Scope,
    Adaptor(Arc<Siblings>),
}

/// A module as it was before its functions went to several threads. From then on, reading the
/// live callee of a function would be a data race.
pub struct Siblings {
    copy: Owned,
    table: OnceLock<Table>,
    /// The copy of each live op that no pass has changed yet. This saves copying it again.
    unchanged: Mutex<FxHashMap<Operation, Operation>>,
}

impl Session {
    /// Runs the pass. Returns false if validation fails it.
    pub(super) fn around(&self, pass: &Running) -> bool {
        let (mut in_scope, mut validated, mut siblings) = (self.validate_all, false, None);
        for (op, frame) in lock(&self.frames).iter() {
            match frame {
                Frame::Adaptor(found) if pass.op.parent() == Some(*op) => {
                    siblings = Some(found.clone());
                }
                Frame::Scope => in_scope |= encloses(*op, pass.op),
                Frame::Validated => validated |= encloses(*op, pass.op),
                Frame::Adaptor(_) => {}
            }
        }
        let copy = siblings.as_ref().and_then(|found| lock(&found.unchanged).remove(&pass.op));
        match pass.kind {
            _ if validated => pass.run(),
            PassKind::Scope => self.run_in(Frame::Scope, pass),
            PassKind::Adaptor if pass.op.is_symbol_table() => {
                self.run_in(Frame::Adaptor(Arc::new(Siblings::of(pass.op))), pass)
            }
            PassKind::Ordinary if in_scope && pass.chosen => {
                self.validate(pass, copy, siblings.as_deref())
            }
            _ => pass.run(),
        }
    }

    fn run_in(&self, frame: Frame, pass: &Running) -> bool {
        lock(&self.frames).push((pass.op, frame));
        let succeeded = pass.run();
        let mut frames = lock(&self.frames);
        let own = frames.iter().rposition(|(op, _)| *op == pass.op);
        let frame = frames.remove(own.expect("only this call removes its frame"));
        // Destroying a copy of a module is slow, so others do not wait for it.
        drop(frames);
        drop(frame);
        succeeded
    }

    fn validate(&self, pass: &Running, copy: Option<Operation>, around: Option<&Siblings>) -> bool {
        let fresh = OnceLock::new();
        let before = copy.unwrap_or_else(|| **fresh.get_or_init(|| Owned::copy_of(pass.op)));
        if !self.run_in(Frame::Validated, pass) {
            return false;
        }
        if identical(&[before], &[pass.op]) {
            if let (Some(copy), Some(siblings)) = (copy, around) {
                lock(&siblings.unchanged).insert(pass.op, copy);
            }
            if self.options.report_dir.is_none() && !self.options.explain && !self.stats {
                return true;
            }
        }

        // Import trusts the verifier. A host that verifies will report invalid IR by itself.
        let valid = pass.op.is_valid() && (self.host_verifies || before.is_valid());
        if !valid && self.host_verifies {
            return false;
        }
        let (source, target) = (Symbol::of(before), Symbol::of(pass.op));
        let is_module = source.kind == SymbolKind::Module;
        let findings = if !valid {
            vec![Finding::new(&source, Outcome::unknown("the IR does not verify"))]
        } else if is_module {
            check::pass_on_module(before, pass.op, &self.options)
        } else {
            let none = Table::default();
            let table = around.map_or(&none, Siblings::table);
            Vec::from_iter(check::pass_on_symbol(&source, &target, table, &self.options))
        };
        let reporter = Reporter {
            options: &self.options,
            cause: Cause::Pass(pass.describe()),
            modules: is_module.then_some([before, pass.op]),
            known: &self.known,
            on_unknown: self.on_unknown,
        };
        let mut succeeded = true;
        for finding in &findings {
            let record = reporter.report(finding);
            remark(finding, &record, self.options.explain, self.stats);
            succeeded &= !reporter.fails(&record);
        }
        succeeded
    }
}

impl Siblings {
    fn of(module: Operation) -> Siblings {
        let copy = Owned::copy_of(module);
        let unchanged = Mutex::new(module.children().zip(copy.children()).collect());
        Siblings { copy, table: OnceLock::new(), unchanged }
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::of(*self.copy))
    }
}

fn encloses(outer: Operation, op: Operation) -> bool {
    successors(Some(op), |op| op.parent()).any(|ancestor| ancestor == outer)
}

/// No update under these locks can be left half done, so a panic elsewhere does not spoil them.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
