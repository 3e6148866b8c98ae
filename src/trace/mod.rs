//! The front door for dumps: validates the passes of any compiler from the IR that it printed.

mod body;
mod header;
mod log;
mod reader;
mod steps;

use crate::{
    check::{Callers, Finding, Gate, OnUnknown, Options, Outcome, PassCheck, contain},
    error::Error,
    files::{Report, try_lowering, with_lowering},
    mlir::{Context, Symbol, SymbolKind},
    reason::Reason,
    report::{Cause, Modules, Pass, Reporter, Run, read_known_failures},
};
use itertools::Itertools;
use log::{Dump, Log};
use reader::Reader;
use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};
use steps::{End, Step};

/// What a compiler printed with `--mlir-print-ir-before-all` and `--mlir-print-ir-after-all`.
pub struct Trace(Log);

/// Which passes of a [`Trace`] are validated, and what fails.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// Validate only these, unless there are none.
    pub passes: Vec<String>,
    /// Do not validate these.
    pub skip: Vec<String>,
    /// What an unknown does.
    pub on_unknown: OnUnknown,
    /// The file of the passes and functions that do not fail.
    pub known_failures: Option<PathBuf>,
    /// Whether a message spells hec's flags as the plugin does, with `--hec-`.
    pub plugin_flags: bool,
}

/// What became of one run of a pass.
#[derive(Debug)]
pub enum Validated {
    /// The verdict on each function.
    Reports(Vec<Report>),
    /// Why the log shows no result of it to validate.
    NoResult(String),
}

impl Trace {
    /// Reads a log, a folder of `--mlir-print-ir-tree-dir`, or standard input if `path` is `-`.
    pub fn read(path: &Path) -> Result<Trace, Error> {
        let trace = match path.to_str() {
            Some("-") => Trace::from_reader("<stdin>", io::stdin()),
            _ if path.is_dir() => return Log::of_folder(path).map(Trace),
            _ => File::open(path)
                .and_then(|file| Trace::from_reader(&path.display().to_string(), file)),
        };
        trace.map_err(Error::reading(path))
    }

    /// Reads a log to its end. Messages call it `name`.
    pub fn from_reader(name: &str, log: impl Read) -> io::Result<Trace> {
        Log::of_stream(name, log).map(Trace)
    }

    /// Whether the compiler printed no dump at all.
    pub fn is_empty(&self) -> bool {
        self.0.dumps.is_empty() && self.0.cut.is_none()
    }

    /// Validates one pass after another. A dump that cannot be read does not stop the others, and if
    /// the log is cut off, the last item says so.
    pub fn validate<'a>(
        &'a self,
        options: &'a Options,
        policy: &'a Policy,
    ) -> Result<impl Iterator<Item = Result<Validated, Error>> + 'a, Error> {
        try_lowering(options)?;
        let known = policy.known_failures.as_deref().map(read_known_failures).transpose()?;
        let validator = Validator {
            options,
            gate: Gate { known: known.unwrap_or_default(), on_unknown: policy.on_unknown },
            prefix: if policy.plugin_flags { "--hec-" } else { "--" },
            run: Run::default(),
        };
        let (steps, cut) = steps::of(&self.0)?;
        let mut reader = Reader::new(&self.0, options.color);
        let chosen = (1..).zip(steps).filter(|(_, step)| policy.chooses(&step.before.subject.pass));
        let results = chosen.map(move |(position, step)| {
            contain(|| validator.step(position, &step, &mut reader)).map_err(Error::Internal)?
        });
        Ok(results.chain(cut.map(Err)))
    }
}

impl Policy {
    fn chooses(&self, pass: &String) -> bool {
        (self.passes.is_empty() || self.passes.contains(pass)) && !self.skip.contains(pass)
    }
}

struct Validator<'a> {
    options: &'a Options,
    gate: Gate,
    prefix: &'static str,
    run: Run,
}

impl Validator<'_> {
    fn step(&self, position: usize, step: &Step, reader: &mut Reader) -> Result<Validated, Error> {
        let Dump { subject, .. } = step.before;
        let no_result = |why| {
            Ok(Validated::NoResult(format!(
                "{}: pass '{}' {why}",
                step.before.place(),
                subject.pass
            )))
        };
        let after = match step.end {
            End::Dump(after) => after,
            End::Unchanged | End::Missing => step.before,
            End::Failed => return no_result("failed"),
            End::Unseen => {
                return no_result(
                    "has no dump after it: it changed nothing, or the log ends early",
                );
            }
        };
        let (modules, context) = reader.read([step.before, after])?;
        let sides = subject.anchor.find(modules);
        let pass = Pass {
            name: subject.pass.clone(),
            with_options: subject.with_options.clone(),
            anchor: subject.anchor.op.clone(),
            run: self.run,
            position,
        };
        let report = |findings, sides: [&Symbol; 2]| self.report(findings, &pass, sides, context);
        if matches!(step.end, End::Missing) {
            let finding = Finding::new(&sides[0], Outcome::unknown(Reason::NoDump));
            return Ok(Validated::Reports(report(vec![finding], sides.each_ref())));
        }
        let parents =
            sides.each_ref().map(|side| side.ancestors().next().filter(|_| !subject.is_fragment()));
        with_lowering(self.options, context, |lowering| {
            let check = PassCheck { options: self.options, lowering };
            let siblings = parents[0].as_ref().map(Symbol::contents).unwrap_or_default();
            let mut reports = report(
                check.op(sides.each_ref(), &siblings, &Default::default()),
                sides.each_ref(),
            );
            let goes_on = !reports.iter().any(|it| it.fails)
                && !reports.iter().all(|it| it.record.is_unchanged());
            if let [Some(old), Some(new)] = &parents
                && goes_on
                && sides[0].kind == SymbolKind::Function
            {
                reports.extend(report(callers(check, sides.each_ref(), [old, new]), [old, new]));
            }
            Ok(Validated::Reports(reports))
        })
    }

    /// The findings are on the two ops, or on what they hold.
    fn report(
        &self,
        findings: Vec<Finding>,
        pass: &Pass,
        sides: [&Symbol; 2],
        context: &Context,
    ) -> Vec<Report> {
        let holds = sides[0].kind == SymbolKind::Module;
        let reporter = Reporter {
            options: self.options,
            cause: Cause::Dump(pass.clone(), self.prefix),
            modules: holds.then(|| Modules::new(sides)),
            gate: &self.gate,
        };
        let outer = sides[0].ancestors().collect_vec();
        // The outermost module is no part of a name.
        let outer = holds.then_some(sides[0]).into_iter().chain(&outer).collect_vec();
        let report = |mut finding: Finding| {
            outer.iter().dropping_back(1).for_each(|module| finding.qualify(module));
            Report::new(&reporter, &finding, context)
        };
        findings.into_iter().map(report).collect()
    }
}

/// The findings of the callers of a function that changed.
fn callers(check: PassCheck, [old, new]: [&Symbol; 2], modules: [&Symbol; 2]) -> Vec<Finding> {
    let ops = modules[0].children().collect_vec();
    let pairs = ops.iter().map(|op| if op == old { [op, new] } else { [op; 2] }).collect_vec();
    Callers::find(&pairs).map(|callers| check.callers(&callers, modules)).unwrap_or_default()
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Trace").field("name", &self.0.name).finish_non_exhaustive()
    }
}
