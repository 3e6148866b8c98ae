//! The front door for dumps: validates the passes of any compiler from the IR that it printed.

mod body;
mod header;
mod lines;
mod log;
mod reader;
mod steps;
mod stretch;
mod validator;

use crate::{
    check::{OnUnknown, Options, contain},
    error::Error,
    files::{Report, try_lowering},
};
use log::Log;
use reader::Reader;
use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};
use stretch::Round;
use validator::Validator;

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
    /// Whether the compiler is known to have printed each constant in full. Then one that is elided
    /// was so in its input.
    pub prints_constants: bool,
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

    /// Whether a pass of this name ran.
    pub fn has_pass(&self, name: &str) -> bool {
        self.0.dumps.iter().any(|dump| dump.subject.pass == name)
    }

    /// Validates one pass after another. A dump that cannot be read does not stop the others, and if
    /// the log is cut off, the last item says so.
    pub fn validate<'a>(
        &'a self,
        options: &'a Options,
        policy: &'a Policy,
    ) -> Result<impl Iterator<Item = Result<Validated, Error>> + 'a, Error> {
        try_lowering(options)?;
        let mut validator = Validator::new(options, policy)?;
        let (steps, cut) = steps::of(&self.0)?;
        let mut reader = Reader::new(&self.0, options.color);
        let mut rounds = Round::all(&steps);
        let chosen = (1..).zip(steps).filter(|(_, step)| policy.chooses(&step.before.subject.pass));
        let results = chosen.flat_map(move |(position, step)| {
            let own = contain(|| validator.step(position, &step, &mut reader));
            let round = rounds.remove(&(position - 1));
            let callers =
                round.map(|it| contain(|| validator.round(position, &step, it, &mut reader)));
            [own].into_iter().chain(callers).map(|result| result.map_err(Error::Internal)?)
        });
        Ok(results.chain(cut.map(Err)))
    }
}

impl Policy {
    fn chooses(&self, pass: &String) -> bool {
        (self.passes.is_empty() || self.passes.contains(pass)) && !self.skip.contains(pass)
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Trace").field("name", &self.0.name).finish_non_exhaustive()
    }
}
