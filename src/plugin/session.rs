//! What happens round each pass: a copy of the IR before it, and a check after it.

use super::{
    PassKind, Running,
    blame::{Rerun, Search},
    blobs::{Blobs, Edit},
    history::{Change, History, Stage},
    order::Order,
};
use crate::{
    check::{Callees, Consequence, Finding, Gate, Lower, Lowering, Options, Outcome, PassCheck},
    limits::Deadline,
    mlir::{
        Owned, Siblings, Snapshot, Snapshots, Symbol, Table,
        api::{Address, Operation},
        run_pipeline,
    },
    reason::Reason,
    report::{Cause, Inquest, Modules, Pass, Reporter, remark},
};
use parking_lot::Mutex;
use std::{
    cell::LazyCell,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

/// The search for the wrong steps of one run of a pass gets this many times the timeout.
const BLAME_TIMEOUTS: u32 = 3;

/// The plugin's settings and state for one context.
pub struct Session {
    pub options: Options,
    pub gate: Gate,
    pub blame: bool,
    pub stats: bool,
    pub validate_all: bool,
    pub state: State,
}

#[derive(Default)]
pub struct State {
    /// The op that the host runs its pipeline on.
    root: OnceLock<Address>,
    /// The passes that are running now, on any thread, outermost first.
    enclosures: Mutex<Vec<(Address, Enclosure)>>,
    pub(super) order: Order,
    snapshots: Snapshots,
    blobs: Mutex<Blobs>,
    /// Whether a check has failed. Whoever ran that pass may not have cared.
    failed: AtomicBool,
}

/// What a running pass means to the passes that run inside it.
enum Enclosure {
    /// It is validated as a whole, so they need not be.
    Validated,
    /// It is not validated, and may change its op between them.
    Skipped,
    Scope,
    Adaptor(Arc<Siblings>, Arc<Callees>),
    /// It checks the callers of the functions that they change, once it is done.
    Module(Arc<Mutex<History>>),
}

/// What the enclosures mean to one op.
#[derive(Default)]
struct Surroundings {
    validated: bool,
    in_scope: bool,
    /// Whether a pass that is already running may change the op after this one.
    skipped: bool,
    siblings: Option<Arc<Siblings>>,
    callees: Arc<Callees>,
    history: Option<Arc<Mutex<History>>>,
}

impl Session {
    /// Runs the pass. Returns false if it fails, or if validation fails it.
    pub(super) fn around(&self, pass: Running) -> bool {
        let around = self.surroundings(pass.op);
        if around.validated {
            return pass.run();
        }
        let position = self.state.order.begin(pass.op, pass.kind == PassKind::Ordinary);
        let succeeded = self.run_with_blobs(&Running { position, ..pass }, around);
        self.state.order.end(pass.op);
        succeeded
    }

    fn run_with_blobs(&self, pass: &Running, around: Surroundings) -> bool {
        let is_first = self.state.root.set(pass.op.address()).is_ok();
        if self.state.root.get() != Some(&pass.op.address()) {
            return self.run(pass, &around);
        }
        // Between two outermost passes nothing runs that could change a blob.
        if is_first || !self.state.enclosures.lock().is_empty() {
            self.check_blobs(pass.op);
        }
        let succeeded = self.run(pass, &around);
        self.check_blobs(pass.op);
        succeeded && !self.state.failed.load(Relaxed)
    }

    fn surroundings(&self, op: Operation) -> Surroundings {
        let mut around = Surroundings { in_scope: self.validate_all, ..Surroundings::default() };
        for (outer, enclosure) in self.state.enclosures.lock().iter() {
            let encloses = || op.ancestors().any(|ancestor| ancestor.address() == *outer);
            match enclosure {
                Enclosure::Validated => around.validated |= encloses(),
                Enclosure::Skipped => around.skipped |= encloses(),
                Enclosure::Scope => around.in_scope |= encloses(),
                Enclosure::Adaptor(siblings, callees)
                    if op.parent().map(Operation::address) == Some(*outer) =>
                {
                    (around.siblings, around.callees) = (Some(siblings.clone()), callees.clone());
                }
                Enclosure::Module(history) if encloses() => around.history = Some(history.clone()),
                _ => {}
            }
        }
        around
    }

    fn run(&self, pass: &Running, around: &Surroundings) -> bool {
        let op = pass.op;
        let copy = around.siblings.as_ref().and_then(|siblings| siblings.take(op));
        let copy = copy.or_else(|| History::preserve(around.history.as_ref()?, op));
        match pass.kind {
            PassKind::Ordinary if around.in_scope && pass.chosen => {
                self.validate(pass, copy, around)
            }
            PassKind::Scope => self.within(op, Enclosure::Scope, || pass.run()),
            _ if !op.is_symbol_table() => self.within(op, Enclosure::Skipped, || pass.run()),
            PassKind::Ordinary => self.run_on_module(pass),
            PassKind::Adaptor => {
                let copy = copy.unwrap_or_else(|| self.state.snapshots.of(op, op.fingerprint()));
                let siblings = Arc::new(Siblings::new(op, copy));
                self.within(op, Enclosure::Adaptor(siblings, Arc::default()), || {
                    self.run_on_module(pass)
                })
            }
        }
    }

    fn within<T>(&self, op: Operation, enclosure: Enclosure, run: impl FnOnce() -> T) -> T {
        self.state.enclosures.lock().push((op.address(), enclosure));
        let result = run();
        let mut enclosures = self.state.enclosures.lock();
        let own = enclosures.iter().rposition(|(outer, _)| *outer == op.address());
        enclosures.remove(own.expect("only this call removes its enclosure"));
        result
    }

    /// Runs a pass that is not validated itself, but may run function passes that are.
    fn run_on_module(&self, pass: &Running) -> bool {
        let history = Arc::new(Mutex::default());
        self.within(pass.op, Enclosure::Module(history.clone()), || pass.run())
            && history.lock().all_stages(pass.op, &|stage| self.check_callers(stage))
    }

    fn validate(&self, pass: &Running, copy: Option<Snapshot>, around: &Surroundings) -> bool {
        let (op, fingerprint) = (pass.op, pass.op.fingerprint());
        let before = copy.unwrap_or_else(|| self.state.snapshots.of(op, fingerprint));
        self.state.blobs.lock().rely(pass);
        if !self.within(op, Enclosure::Validated, || pass.run()) {
            return false;
        }
        let touched = op.fingerprint() != fingerprint;
        let mut findings = Vec::new();
        if touched || self.options.report_dir.is_some() || self.options.explain || self.stats {
            // The copy of an op that has operands is not identical to it.
            let source = if touched { before.op() } else { op };
            let Some(found) = self.check(pass, source, around) else {
                pass.distrust();
                return true;
            };
            findings = found;
            let modules = op.is("builtin.module").then_some([source, op]);
            let deadline = LazyCell::new(|| {
                Deadline::after(self.options.timeout.saturating_mul(BLAME_TIMEOUTS))
            });
            let blame = |finding: &Finding, name: &str| {
                self.blame.then(|| self.blame(pass, source, around, (finding, name), *deadline))
            };
            if !self.report(pass.describe(), op, modules, &mut findings, &blame) {
                return false;
            }
        }
        // Under an adaptor, nothing changes the op before the hook is called for it again.
        let adaptor = around.siblings.as_ref().filter(|_| !around.skipped);
        if let Some(siblings) = adaptor.filter(|_| !touched) {
            siblings.give_back(op, before.clone());
        }
        if let Some(history) = around.history.as_ref().filter(|_| Symbol::of(op).is_code()) {
            let changed = findings.iter().any(|it| !matches!(it.outcome, Outcome::Unchanged));
            let proved = changed.then(|| findings.iter().all(|it| it.outcome.is_equivalent()));
            let change = proved.map(|proved| Change { pass: pass.describe(), before, proved });
            history.lock().add(op, change);
            if adaptor.is_none() {
                History::preserve(history, op);
            }
        }
        true
    }

    /// Compares the op with what it was. `None` leaves it to the host to say that it is invalid.
    fn check(
        &self,
        pass: &Running,
        before: Operation,
        around: &Surroundings,
    ) -> Option<Vec<Finding>> {
        let (source, target) = (Symbol::of(before), Symbol::of(pass.op));
        // Import trusts the verifier, which the host runs only after this hook.
        if !(pass.op.is_valid() && (pass.verified || before.is_valid())) {
            return (!pass.verified)
                .then(|| vec![Finding::new(&source, Outcome::unknown(Reason::InvalidIr))]);
        }
        Some(self.compare([&source, &target], around, &self.options))
    }

    fn compare(
        &self,
        sides: [&Symbol; 2],
        around: &Surroundings,
        options: &Options,
    ) -> Vec<Finding> {
        let none = Table::default();
        let table = around.siblings.as_deref().map_or(&none, Siblings::table);
        self.checking(options, |check| check.op(sides, table, &around.callees))
    }

    /// Looks for the step of the pass that is wrong for a refuted function.
    fn blame(
        &self,
        pass: &Running,
        start: Operation,
        around: &Surroundings,
        (finding, function): (&Finding, &str),
        deadline: Deadline,
    ) -> Inquest {
        // What one step does is refuted about as fast as what they all did.
        let timeout = Duration::from_secs_f64(1.0 + 3.0 * finding.seconds.total());
        let options = Options {
            timeout: timeout.min(self.options.timeout),
            advise: false,
            explain: false,
            report_dir: None,
            ..self.options.clone()
        };
        let check = |sides: [&Symbol; 2]| self.compare(sides, around, &options);
        let own = Symbol::of(start);
        let used = around.siblings.as_deref().map(|it| it.table().reach([&own]).split_off(1));
        let rerun = Rerun {
            work: pass.again(),
            start,
            siblings: &used.unwrap_or_default(),
            unvalidated: &|op, work| self.within(op, Enclosure::Validated, work),
        };
        Search { function, check: &check, deadline }.run(rerun)
    }

    fn checking(
        &self,
        options: &Options,
        work: impl FnOnce(PassCheck) -> Vec<Finding>,
    ) -> Vec<Finding> {
        let lower = self.options.lower.as_ref().map(|pipeline| {
            |module: Owned| {
                // The hook is called for these passes too, and they are trusted.
                self.within(module.op(), Enclosure::Validated, || {
                    run_pipeline(module.op(), pipeline)
                })?;
                Ok(module)
            }
        });
        let lowering = Lowering(lower.as_ref().map(|lower| lower as Lower));
        work(PassCheck { options, lowering })
    }

    fn check_callers(&self, Stage { pass, module, callers, unproved }: Stage) -> bool {
        let copies = callers.ops().map(|ops| Snapshot::holding(module, &ops));
        let sides = copies.each_ref().map(Snapshot::op);
        let mut findings = if sides.iter().all(|side| side.is_valid()) {
            self.checking(&self.options, |check| {
                check.callers(&callers, sides.map(Symbol::of).each_ref())
            })
        } else {
            vec![Finding::new(&Symbol::of(module), Outcome::unknown(Reason::InvalidIr))]
        };
        findings.retain(|finding| {
            let said_before = unproved.iter().any(|name| **name == finding.name);
            !(said_before && matches!(finding.outcome, Outcome::Unknown(..)))
        });
        self.report(pass, module, Some(sides), &mut findings, &|_, _| None)
    }

    fn check_blobs(&self, root: Operation) {
        let Some(Edit { blob, passes }) = self.state.blobs.lock().look(root) else { return };
        let reason = format!(
            "could not prove anything, because the resource blob '{blob}' was changed in place; \
             put the new data in a new blob, or leave the pass out with --hec-skip"
        );
        let finding = Finding::new(&Symbol::of(root), Outcome::Fault(reason));
        self.report(passes, root, None, &mut [finding], &|_, _| None);
    }

    /// Reports the findings on `op`, and says whether the pass may succeed. `modules` are given if
    /// the findings are on what `op` holds. `blame` gets each new refutation, and its name within `op`.
    fn report(
        &self,
        pass: Pass,
        op: Operation,
        modules: Option<[Operation; 2]>,
        findings: &mut [Finding],
        blame: &dyn Fn(&Finding, &str) -> Option<Inquest>,
    ) -> bool {
        let modules = modules.map(|sides| sides.map(Symbol::of));
        let reporter = Reporter {
            options: &self.options,
            cause: Cause::Pass(pass),
            modules: modules.as_ref().map(|sides| Modules::new(sides.each_ref())),
            gate: &self.gate,
        };
        let mut failed = false;
        for finding in findings {
            let name = finding.name.clone();
            let outer = op.ancestors().skip(usize::from(modules.is_none()));
            let outer = outer.filter(|it| it.parent().is_some());
            outer.for_each(|it| finding.qualify(&Symbol::of(it)));
            // A pass may print, and the output of a known failure must stay as it is.
            let is_new = matches!(finding.outcome, Outcome::Refuted(_)) && !reporter.knows(finding);
            let inquest = is_new.then(|| blame(finding, &name)).flatten();
            let (record, consequence) = reporter.report(finding, inquest);
            remark(finding, &record, self.options.explain, self.stats);
            failed |= consequence == Consequence::Fails;
        }
        self.state.failed.fetch_or(failed, Relaxed);
        !failed
    }
}
