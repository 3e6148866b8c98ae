//! Runs MLIR's tools and hec, on many functions at a time.

use serde::Deserialize;
use std::{env, fs, io::Write, path::PathBuf, process::Command};
use tempfile::NamedTempFile;

/// The failure is what a tool said.
pub type Outcome<T> = Result<T, String>;

/// The part of hec's JSON record that the properties speak of.
#[derive(Debug, Deserialize)]
pub struct Record {
    pub function: String,
    pub verdict: String,
    pub reason: Option<String>,
    pub counterexample: Option<Vec<crate::input::Binding>>,
}

/// The functions as `@f0`, `@f1` and so on, after those that they may call.
pub fn module(functions: &[impl AsRef<str>]) -> String {
    let numbered = functions.iter().enumerate();
    let numbered = numbered.map(|(at, text)| text.as_ref().replacen("@f(", &format!("@f{at}("), 1));
    include_str!("callees.mlir").to_owned() + &numbered.collect::<String>()
}

/// Does `work` on all items at once. If that fails, it halves them until it finds those at fault.
pub fn batch<T, R>(items: &[T], work: &impl Fn(&[T]) -> Outcome<Vec<R>>) -> Vec<Outcome<R>> {
    if items.is_empty() {
        return Vec::new();
    }
    match work(items) {
        Ok(results) => {
            assert_eq!(results.len(), items.len());
            results.into_iter().map(Ok).collect()
        }
        Err(failure) if items.len() == 1 => vec![Err(failure)],
        Err(_) => {
            items.chunks(items.len().div_ceil(2)).flat_map(|half| batch(half, work)).collect()
        }
    }
}

/// Runs a tool with a file of `input` as its last argument. It must exit with one of `codes`.
pub fn run(tool: &str, flags: &[&str], input: &str, codes: &[i32]) -> Outcome<String> {
    // A tool that computes for so many seconds has hung. Some passes do.
    let hec = env::var_os("SOAK_HEC").unwrap_or(env!("CARGO_BIN_EXE_hec").into());
    let (program, patience) = match tool {
        "hec" => (hec.into(), "--cpu=1000"),
        _ if flags[0].starts_with("--pass-pipeline") => (llvm().join("bin").join(tool), "--cpu=1"),
        _ => (llvm().join("bin").join(tool), "--cpu=20"),
    };
    let file = file(input);
    let mut command = Command::new("prlimit");
    command.args([patience, "--core=0"]).arg(program).args(flags).arg(file.path());
    // hec then holds its compiled runs to its interpreter, and reports an error if they disagree.
    command.env("HEC_AUDIT", "1");
    let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").output().expect("prlimit runs");
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    match output.status.code() {
        Some(code) if codes.contains(&code) => Ok(text(&output.stdout)),
        _ => Err(format!("{tool} ended with {}\n{}", output.status, text(&output.stderr))),
    }
}

/// hec's records for the functions whose names are `prefix` and a number, in order.
pub fn check(before: &str, after: &str, prefix: &str, flags: &[&str]) -> Outcome<Vec<Record>> {
    let before = file(before);
    let path = before.path().to_str().expect("a temporary path is text");
    let json = run("hec", &[&["check", "--format=json", path], flags].concat(), after, &[0, 1, 3])?;
    let mut records: Vec<Record> =
        serde_json::from_str(&json).map_err(|error| error.to_string())?;
    let number = |record: &Record| record.function.strip_prefix(prefix)?.parse::<usize>().ok();
    records.retain(|record| number(record).is_some());
    records.sort_by_key(number);
    Ok(records)
}

pub fn llvm() -> PathBuf {
    env::var_os("MLIR_SYS_220_PREFIX").unwrap_or("/usr/lib/llvm-22".into()).into()
}

/// Leaves a file for a person to look at, and gives its path.
pub fn keep(name: &str, text: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("soak").join(name);
    fs::create_dir_all(path.parent().expect("it is in a folder")).expect("target is writable");
    fs::write(&path, text).expect("target is writable");
    path
}

fn file(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().expect("a temporary file can be made");
    file.write_all(text.as_bytes()).expect("a temporary file can be written");
    file
}
