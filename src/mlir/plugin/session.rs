//! What happens round each pass: a copy of the IR before it, and a check after it.

use super::{
    PassKind, Running, lock,
    snapshot::{Siblings, Snapshots},
};
use crate::{
    check::{self, Finding, Options, Outcome},
    mlir::{Symbol, SymbolKind, Table, api::Operation},
    reason::Reason,
    report::{Cause, KnownFailures, Modules, OnUnknown, Reporter, remark},
};
use std::{
    iter::successors,
    sync::{Arc, Mutex},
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
    pub snapshots: Snapshots,
}

/// What a running pass means to the passes that run inside it.
pub enum Frame {
    /// It is validated as a whole, so they need not be.
    Validated,
    Scope,
    Adaptor(Arc<Siblings>),
}

impl Session {
    /// Runs the pass. Returns false if it fails, or if validation fails it.
    pub(super) fn around(&self, pass: &Running) -> bool {
        let op = pass.op;
        let (mut in_scope, mut validated, mut siblings) = (self.validate_all, false, None);
        for (outer, frame) in lock(&self.frames).iter() {
            let encloses = || ancestors(op).any(|ancestor| ancestor == *outer);
            match frame {
                Frame::Adaptor(found) if op.parent() == Some(*outer) => {
                    siblings = Some(found.clone());
                }
                Frame::Scope => in_scope |= encloses(),
                Frame::Validated => validated |= encloses(),
                Frame::Adaptor(_) => {}
            }
        }
        let siblings = siblings.as_deref();
        let copy = siblings.and_then(|siblings| siblings.take(op));
        match pass.kind {
            _ if validated => pass.run(),
            PassKind::Scope => self.run_in(Frame::Scope, pass),
            PassKind::Adaptor if op.is_symbol_table() => {
                self.snapshots.lend(op, op.fingerprint(), |copy| {
                    self.run_in(Frame::Adaptor(Arc::new(Siblings::new(op, copy))), pass)
                })
            }
            PassKind::Ordinary if in_scope && pass.chosen => self.validate(pass, copy, siblings),
            _ => pass.run(),
        }
    }

    fn run_in(&self, frame: Frame, pass: &Running) -> bool {
        lock(&self.frames).push((pass.op, frame));
        let succeeded = pass.run();
        let mut frames = lock(&self.frames);
        let own = frames.iter().rposition(|(op, _)| *op == pass.op);
        frames.remove(own.expect("only this call removes its frame"));
        succeeded
    }

    fn validate(&self, pass: &Running, copy: Option<Operation>, around: Option<&Siblings>) -> bool {
        let fingerprint = pass.op.fingerprint();
        let run = |before| {
            if !self.run_in(Frame::Validated, pass) {
                return false;
            }
            let touched = pass.op.fingerprint() != fingerprint;
            if let (false, Some(copy), Some(siblings)) = (touched, copy, around) {
                siblings.give_back(pass.op, copy);
            }
            let reports_all =
                self.options.report_dir.is_some() || self.options.explain || self.stats;
            !(touched || reports_all) || self.check(pass, before, around)
        };
        match copy {
            Some(copy) => run(copy),
            None => self.snapshots.lend(pass.op, fingerprint, run),
        }
    }

    /// Compares the op with what it was, reports, and says whether the pass may succeed.
    fn check(&self, pass: &Running, before: Operation, around: Option<&Siblings>) -> bool {
        // Import trusts the verifier, which the host runs only after this hook.
        let valid = pass.op.is_valid() && (self.host_verifies || before.is_valid());
        if !valid && self.host_verifies {
            // The host says what is wrong.
            return false;
        }
        let (source, target) = (Symbol::of(before), Symbol::of(pass.op));
        let is_module = source.kind == SymbolKind::Module;
        let findings = if !valid {
            vec![Finding::new(&source, Outcome::unknown(Reason::InvalidIr))]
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
            modules: is_module.then(|| Modules::new([before, pass.op])),
            known: &self.known,
            on_unknown: self.on_unknown,
        };
        let mut succeeded = true;
        for mut finding in findings {
            let outer = ancestors(pass.op).skip(usize::from(!is_module));
            finding.qualify(outer.filter(|module| module.parent().is_some()));
            let record = reporter.report(&finding);
            remark(&finding, &record, self.options.explain, self.stats);
            succeeded &= !reporter.fails(&record);
        }
        succeeded
    }
}

/// The op itself comes first.
fn ancestors(op: Operation) -> impl Iterator<Item = Operation> {
    successors(Some(op), |op| op.parent())
}
