//! From a pipeline that is refuted to a small program on which one pass still is.

mod numbers;
mod shrink;
mod validator;

pub use shrink::shrink;

use crate::{
    check::Options,
    error::Error,
    files::Source,
    report::{BugReport, Record},
};
use std::{
    ffi::OsString,
    fs,
    ops::ControlFlow::{self, Continue},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};
use validator::{Failure, Validator, is_setting};

/// A candidate gets this many times the time that the last counterexample took, and at least a second.
const PATIENCE: f64 = 4.0;

/// What to reduce, as `hec reduce` takes it.
#[derive(Clone, Copy, Debug)]
pub struct Reducer<'a> {
    /// The `hec` program. Each candidate has a process of its own, since a pass may crash on it.
    pub hec: &'a Path,
    /// The program that runs the passes.
    pub driver: &'a Path,
    /// The arguments of the driver, without its input.
    pub passes: &'a [OsString],
    /// With a report folder, a bug report is written there.
    pub options: &'a Options,
}

/// The smallest failure that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduction {
    /// As the driver prints it.
    pub program: String,
    /// The command that miscompiles it, without the file.
    pub command: String,
    /// Its check.
    pub record: Record,
    /// The Markdown file, if there is a report folder.
    pub bug_report: Option<PathBuf>,
}

impl Reducer<'_> {
    /// Reduces the program for the first pass that is refuted. `progress` is told the ops of the
    /// best program after each try, and may break off the search.
    pub fn reduce(
        self,
        program: &Source,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Reduction, Error> {
        let (mut validator, start) = (Validator::new(self)?, Instant::now());
        let mut failure = validator.first_failure(program)?;
        validator.patience = Some(start.elapsed());
        let program = self.isolate(&mut validator, &failure, program);
        let program = Source::new(
            &program.name,
            validator.print(&program.contents, &["--mlir-print-op-generic"])?,
        );

        let mut ops = None;
        let text = shrink::shrink_with(&program, &mut |candidate| {
            let time = Duration::from_secs_f64(1f64.max(PATIENCE * failure.search_time()));
            let found = validator.failure(
                candidate.module.to_portable_file().as_bytes(),
                time.min(self.options.timeout),
            );
            let found = found.filter(|found| found.is_like(&failure));
            let is_wanted = found.is_some();
            if let Some(found) = found {
                (failure, ops) = (found, Some(candidate.module.count_ops()));
            }
            progress(ops.unwrap_or(candidate.module.count_ops()))?;
            Continue(is_wanted)
        })?;
        let program = validator
            .print(text.as_bytes(), &[])
            .map_or(text, |it| it.trim_end().to_owned() + "\n");

        let (command, mut record, mut bug_report) = (validator.command(), failure.record, None);
        if let Some(folder) = &self.options.report_dir {
            let (kept, path) = report(&validator, &program, folder)?;
            (record, bug_report) = (kept, Some(path));
        }
        Ok(Reduction { program, command, record, bug_report })
    }

    /// Drops the other passes, and gives the program to start from. A pass that is not refuted on
    /// its own needs some of the other arguments, as a transform script may.
    fn isolate(self, validator: &mut Validator, failure: &Failure, program: &Source) -> Source {
        let mut try_with = |arguments, program: &[u8]| {
            let old = std::mem::replace(&mut validator.arguments, arguments);
            let holds = validator
                .failure(program, self.options.timeout)
                .is_some_and(|it| it.is_like(failure));
            if !holds {
                validator.arguments = old;
            }
            holds
        };
        let settings = (0..self.passes.len()).filter(|&at| is_setting(self.passes, at));
        let settings = Vec::from_iter(settings.map(|at| self.passes[at].clone()));
        // The pipeline spells out every option, which most faults do not need.
        let Record { pass, pipeline, .. } = &failure.record;
        let spellings = pass
            .iter()
            .map(|it| format!("--{it}"))
            .chain(pipeline.iter().map(|it| format!("--pass-pipeline={it}")));
        for alone in spellings {
            if try_with([&settings[..], &[alone.into()]].concat(), failure.before.as_bytes()) {
                return Source::new(&program.name, &*failure.before);
            }
        }
        let mut needed = self.passes.to_vec();
        for at in (0..needed.len()).rev() {
            let fewer = [&needed[..at], &needed[at + 1..]].concat();
            if try_with(fewer.clone(), &program.contents) {
                needed = fewer;
            }
        }
        program.clone()
    }
}

/// Validates the reduced program once more, into a new folder within the user's, and writes the bug report.
fn report(validator: &Validator, program: &str, folder: &Path) -> Result<(Record, PathBuf), Error> {
    let cannot_write =
        |cause| Error::Unusable(format!("cannot write to {}: {cause}", folder.display()));
    fs::create_dir_all(folder).map_err(cannot_write)?;
    let own = tempfile::Builder::new()
        .prefix("reduced.")
        .tempdir_in(folder)
        .map_err(cannot_write)?
        .keep();
    let (input, path) = (own.join(BugReport::INPUT), own.join("bug-report.md"));
    fs::write(&input, program).map_err(cannot_write)?;
    let failure = validator.failure_in(&input, &own)?;
    let report = BugReport {
        record: &failure.record,
        version: &validator.version(),
        command: &validator.command(),
        input: (&input, program),
        output: &failure.after,
        replay: failure.replay.as_deref(),
    };
    fs::write(&path, report.to_string()).map_err(cannot_write)?;
    Ok((failure.record, path))
}
