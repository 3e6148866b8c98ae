//! Runs the driver on a program, through `hec opt`, and reads what was found.

use super::Reducer;
use crate::{
    check::Verdict,
    error::Error,
    files::Source,
    report::{AFTER, BEFORE, REPLAY, Record},
};
use itertools::Itertools;
use std::{
    ffi::{OsStr, OsString},
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    time::Duration,
};
use tempfile::TempDir;

/// The starts of the flags that run no pass, and that a pass on its own may still need.
const SETTINGS: [&str; 4] = ["load-", "irdl-file", "allow-unregistered-dialect", "hec-"];

pub struct Validator<'a> {
    reducer: Reducer<'a>,
    pub arguments: Vec<OsString>,
    /// How long the first run took. A later one that takes far longer has hung, as some passes do.
    pub patience: Option<Duration>,
    scratch: TempDir,
}

/// A check that was refuted, and the files that it left.
pub struct Failure {
    pub record: Record,
    pub before: String,
    pub after: String,
    pub replay: Option<String>,
}

impl Failure {
    pub fn search_time(&self) -> f64 {
        self.record.seconds.total() - self.record.seconds.precondition
    }

    /// Whether it is of the same pass, and rests on nothing that the other did without. Many passes
    /// are wrong for an overlap or a negative argument, and a reduction would slip to that fault.
    pub fn is_like(&self, other: &Failure) -> bool {
        self.record.pass == other.record.pass
            && self.flaws().into_iter().zip(other.flaws()).all(|(new, old)| new <= old)
    }

    fn flaws(&self) -> [bool; 5] {
        let Record { counterexample, reason, .. } = &self.record;
        let says = |words| reason.as_ref().is_some_and(|reason| reason.contains(words));
        let inputs = || counterexample.iter().flatten();
        let is_negative = |value: &String| value.parse::<i128>().is_ok_and(|it| it < 0);
        [
            counterexample.is_none(),
            inputs().any(|it| it.same_as.is_some()),
            // A cell may become an argument.
            inputs()
                .flat_map(|it| it.cells.iter().map(|cell| &cell.value).chain([&it.value]))
                .any(is_negative),
            says("undefined behavior"),
            says("poison"),
        ]
    }
}

impl<'a> Validator<'a> {
    pub fn new(reducer: Reducer<'a>) -> Result<Validator<'a>, Error> {
        let scratch = TempDir::new().map_err(trouble)?;
        Ok(Validator { reducer, arguments: reducer.passes.into(), patience: None, scratch })
    }

    /// An error says why there is nothing to reduce.
    pub fn first_failure(&self, program: &Source) -> Result<Failure, Error> {
        let (input, folder) = (self.save(&program.contents)?, self.folder()?);
        let output = self.validate(&input, folder.path(), self.reducer.options.timeout)?;
        let said = String::from_utf8_lossy(&output.stderr)
            .replace(&*input.to_string_lossy(), &program.name);
        read_failure(folder.path()).ok_or_else(|| match output.status.success() {
            true => Error::Unusable(format!(
                "no pass is refuted on {}, so there is nothing to reduce",
                program.name
            )),
            false if said.is_empty() => {
                Error::Unusable(format!("the driver ended with {}", output.status))
            }
            false => Error::Invalid(said),
        })
    }

    pub fn failure(&self, program: &[u8], timeout: Duration) -> Option<Failure> {
        let (input, folder) = (self.save(program).ok()?, self.folder().ok()?);
        self.validate(&input, folder.path(), timeout).ok()?;
        read_failure(folder.path())
    }

    /// Leaves the records in a folder that holds no others.
    pub fn failure_in(&self, input: &Path, folder: &Path) -> Result<Failure, Error> {
        let output = self.validate(input, folder, self.reducer.options.timeout)?;
        read_failure(folder).ok_or_else(|| {
            let said = String::from_utf8_lossy(&output.stderr);
            Error::Unusable(format!("{} was not refuted a second time\n{said}", input.display()))
        })
    }

    /// The program as the driver prints it.
    pub fn print(&self, program: &[u8], flags: &[&str]) -> Result<String, Error> {
        let settings = self
            .own_arguments()
            .filter(|&(at, _)| is_setting(&self.arguments, at))
            .map(|(_, it)| it);
        let output = self.run(
            Command::new(self.reducer.driver).args(settings).args(flags).arg(self.save(program)?),
        )?;
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(Error::Invalid(text(&output.stderr)))
        }
    }

    /// As someone without hec would run it.
    pub fn command(&self) -> String {
        let driver = self.reducer.driver.file_name().unwrap_or_default();
        let words = [driver]
            .into_iter()
            .chain(self.own_arguments().map(|(_, it)| it))
            .map(OsStr::to_string_lossy)
            .collect_vec();
        shlex::try_join(words.iter().map(|it| &**it)).expect("an argument has no zero byte")
    }

    /// The line of the driver's `--version` that has one.
    pub fn version(&self) -> String {
        let output = self
            .run(Command::new(self.reducer.driver).arg("--version"))
            .map(|it| it.stdout)
            .unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        output
            .lines()
            .find(|line| line.contains("version"))
            .unwrap_or("an unknown version")
            .trim()
            .into()
    }

    /// Those that are not hec's, each with its position.
    fn own_arguments(&self) -> impl Iterator<Item = (usize, &OsStr)> {
        let all = self.arguments.iter().map(OsString::as_os_str).enumerate();
        all.filter(|&(at, _)| !flag(&self.arguments, at).starts_with("hec-"))
    }

    fn validate(&self, input: &Path, folder: &Path, timeout: Duration) -> Result<Output, Error> {
        let Reducer { hec, driver, options, .. } = self.reducer;
        let limit = self.patience.map_or("true".into(), |first| {
            format!("ulimit -t {}", (4 * first + 2 * timeout).as_secs() + 2)
        });
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("ulimit -c 0; {limit}; exec \"$0\" \"$@\"")).arg(hec);
        command.args(["opt", "--driver"]).arg(driver).arg(input).args(&self.arguments);
        let assumptions = [
            ("nonnegative", options.assume_nonnegative),
            ("reassoc", options.assume_reassoc),
            ("distinct", options.assume_distinct),
        ];
        command.args(
            assumptions
                .iter()
                .filter(|(_, is_set)| *is_set)
                .map(|(name, _)| format!("--hec-assume-{name}")),
        );
        command.args(options.lower.iter().map(|pipeline| format!("--hec-lower={pipeline}")));
        let mut report_dir = OsString::from("--hec-report-dir=");
        report_dir.push(folder);
        command
            .arg(report_dir)
            .arg(format!("--hec-timeout={}", timeout.as_secs_f64()))
            .arg("--hec-unknown=ignore");
        // Blame runs the pass again, and only the bug report has a use for it.
        command.args(folder.starts_with(&self.scratch).then_some("--hec-blame=false"));
        self.run(command.stdout(Stdio::null()))
    }

    fn run(&self, command: &mut Command) -> Result<Output, Error> {
        // The stack trace of a crash would take seconds.
        let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").stdin(Stdio::null()).output();
        output.map_err(|cause| {
            Error::Unusable(format!("cannot run {}: {cause}", command.get_program().display()))
        })
    }

    fn save(&self, program: &[u8]) -> Result<PathBuf, Error> {
        let path = self.scratch.path().join("input.mlir");
        fs::write(&path, program).map(|()| path).map_err(trouble)
    }

    fn folder(&self) -> Result<TempDir, Error> {
        TempDir::new_in(&self.scratch).map_err(trouble)
    }
}

/// Whether an argument is one of the [`SETTINGS`], or the value of one.
pub fn is_setting(arguments: &[OsString], at: usize) -> bool {
    SETTINGS.iter().any(|start| flag(arguments, at).starts_with(start))
}

/// The flag that an argument is, or whose value it is, without its dashes.
fn flag(arguments: &[OsString], at: usize) -> String {
    let mut earlier = arguments[..=at].iter().rev().map(|it| it.to_string_lossy());
    earlier.find(|it| it.starts_with('-')).unwrap_or_default().trim_start_matches('-').into()
}

/// The first refuted check of a report folder.
fn read_failure(folder: &Path) -> Option<Failure> {
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "json"));
    let records =
        paths.filter_map(|path| serde_json::from_slice::<Record>(&fs::read(path).ok()?).ok());
    let refuted = records.filter(|it| it.verdict == Verdict::NotEquivalent && !it.known);
    let record = refuted.min_by_key(|it| (it.position, it.function.clone()))?;
    let read = |name| fs::read_to_string(folder.join(record.files.as_ref()?).join(name)).ok();
    Some(Failure { before: read(BEFORE)?, after: read(AFTER)?, replay: read(REPLAY), record })
}

fn trouble(cause: io::Error) -> Error {
    Error::Unusable(format!("cannot write a temporary file: {cause}"))
}
