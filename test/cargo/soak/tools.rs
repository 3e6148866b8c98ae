//! Runs MLIR's tools and hec, on many programs at a time.

use crate::{input::Binding, module};
use serde::Deserialize;
use std::{
    env, fs,
    io::Write,
    path::PathBuf,
    process::{Command, Output},
};
use tempfile::NamedTempFile;

pub type Outcome<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    /// What the tool said.
    pub complaint: String,
    /// The positions of the programs that it names.
    pub at_fault: Vec<usize>,
    /// Whether it died while it checked or ran a program, as opposed to refusing it.
    pub is_crash: bool,
}

/// The part of hec's JSON record that the properties speak of.
#[derive(Debug, Deserialize)]
pub struct Record {
    pub function: String,
    pub verdict: String,
    pub reason: Option<String>,
    pub counterexample: Option<Vec<Binding>>,
}

/// Does `work` on all items at once. If that fails, it goes on without those at fault, or halves
/// the items until it finds them.
pub fn batch<T: Copy, R>(items: &[T], work: &impl Fn(&[T]) -> Outcome<Vec<R>>) -> Vec<Outcome<R>> {
    if items.is_empty() {
        return Vec::new();
    }
    match work(items) {
        Ok(results) => {
            assert_eq!(results.len(), items.len());
            results.into_iter().map(Ok).collect()
        }
        Err(failure) if items.len() == 1 => vec![Err(failure)],
        Err(failure) if failure.at_fault.iter().all(|at| *at >= items.len()) => {
            items.chunks(items.len().div_ceil(2)).flat_map(|half| batch(half, work)).collect()
        }
        Err(failure) => {
            let is_sound = |at: &usize| !failure.at_fault.contains(at);
            let sound = Vec::from_iter((0..items.len()).filter(is_sound).map(|at| items[at]));
            let mut results = batch(&sound, work).into_iter();
            let mut next = |at| is_sound(&at).then(|| results.next()).flatten();
            (0..items.len()).map(|at| next(at).unwrap_or_else(|| Err(failure.clone()))).collect()
        }
    }
}

/// What `mlir-opt` prints, with one op on each line. It may take so many seconds, since some passes hang.
pub fn optimize(text: &str, flags: &[&str], seconds: u32) -> Outcome<String> {
    let mut command = limited(llvm().join("bin/mlir-opt"), seconds);
    command.args(flags).args(["--mlir-print-local-scope", "--mlir-disable-threading"]);
    let output = run(command.arg("--mlir-print-op-on-diagnostic=false"), text);
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Failure::of("mlir-opt", &output, text)),
    }
}

/// What the function `main` writes. It starts with one byte before each of its jobs.
pub fn execute(text: &str, flags: &[&str], input: &[u8]) -> Outcome<Vec<u8>> {
    let library = llvm().join("lib/libmlir_c_runner_utils.so");
    let mut command = limited(llvm().join("bin/mlir-runner"), 20);
    command.args(flags).arg("--entry-point-result=void");
    command.arg(format!("--shared-libs={}", library.display()));
    let output = run(command.stdin(file(input).reopen().expect("it was just written")), text);
    if output.status.success() {
        return Ok(output.stdout);
    }
    let job = output.stdout.len().checked_sub(1);
    let failure = Failure::of("mlir-runner", &output, "");
    Err(Failure { at_fault: Vec::from_iter(job), is_crash: job.is_some(), ..failure })
}

/// hec's records for the function of that name in each program, in order.
pub fn check(
    before: &str,
    after: &str,
    name: &str,
    flags: &[&str],
    audits: bool,
) -> Outcome<Vec<Record>> {
    let hec = env::var_os("SOAK_HEC").unwrap_or(env!("CARGO_BIN_EXE_hec").into());
    let (mut command, before) = (limited(hec.into(), 1000), file(before.as_bytes()));
    command.envs(audits.then_some(("HEC_AUDIT", "1")));
    let output =
        run(command.args(["check", "--format=json"]).args(flags).arg(before.path()), after);
    let records = serde_json::from_slice::<Vec<Record>>(&output.stdout);
    let mut records = records.ok().filter(|it| !it.is_empty()).ok_or_else(|| {
        let failure = Failure::of("hec", &output, after);
        Failure { is_crash: failure.at_fault.is_empty(), ..failure }
    })?;
    let number = |record: &Record| {
        record.function.strip_prefix(name)?.strip_prefix('.')?.parse::<usize>().ok()
    };
    records.retain(|record| number(record).is_some());
    records.sort_by_key(number);
    Ok(records)
}

/// Leaves a file for a person to look at, and gives its path.
pub fn keep(name: &str, text: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("soak").join(name);
    let folder = path.parent().expect("it is in a folder");
    fs::create_dir_all(folder).expect("target is writable");
    // Another soak may be reading a file of that name.
    let draft = NamedTempFile::new_in(folder).expect("target is writable");
    fs::write(&draft, text).expect("target is writable");
    draft.persist(&path).expect("target is writable");
    path
}

impl Failure {
    pub fn new(complaint: String) -> Failure {
        Failure { complaint, at_fault: Vec::new(), is_crash: false }
    }

    fn of(tool: &str, output: &Output, text: &str) -> Failure {
        let said = String::from_utf8_lossy(&output.stderr);
        let start = Vec::from_iter(said.lines().take(4)).join("\n");
        let complaint = format!("{tool} ended with {}\n{start}", output.status);
        Failure { complaint, at_fault: module::at_fault(text, &said), is_crash: false }
    }
}

fn limited(program: PathBuf, seconds: u32) -> Command {
    let mut command = Command::new("prlimit");
    command.arg(format!("--cpu={seconds}")).arg("--core=0").arg(program);
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    command
}

/// Runs a tool with a file of `text` as its last argument.
fn run(command: &mut Command, text: &str) -> Output {
    let file = file(text.as_bytes());
    command.arg(file.path()).output().expect("prlimit runs")
}

fn llvm() -> PathBuf {
    env::var_os("MLIR_SYS_220_PREFIX").unwrap_or("/usr/lib/llvm-22".into()).into()
}

fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().expect("a temporary file can be made");
    file.write_all(bytes).expect("a temporary file can be written");
    file
}
