//! The report folder, which any number of processes may write to at once.

use super::{
    Record,
    replay,
};
use crate::{
    check::{Finding, Outcome},
    mlir::api::Operation,
};
use std::{
    env,
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

pub const BEFORE: &str = "before.mlir";
pub const AFTER: &str = "after.mlir";

/// The most characters that a pass or a function adds to a file name.
const NAME_LIMIT: usize = 60;

/// The names and contents of the files that show a failure.
pub fn files(
    finding: &Finding,
    modules: Option<[Operation; 2]>,
    record: &Record,
) -> Vec<(&'static str, String)> {
    let excerpts = finding.excerpts.as_ref();
    let Some([before, after]) = modules.or(excerpts.map(|[old, new]| [*old.1, *new.1])) else {
        return Vec::new();
    };
    let mut files = vec![(BEFORE, before.to_file() + "\n"), (AFTER, after.to_file() + "\n")];
    files.extend(record.pipeline.as_deref().and_then(command).map(|text| ("reproduce.sh", text)));
    if let (Outcome::Refuted(refutation), Some(excerpts)) = (&finding.outcome, excerpts) {
        let excerpts = excerpts.each_ref().map(|(name, module)| (**module, &**name));
        let program = replay::program(excerpts, &refutation.counterexample);
        files.extend(program.map(|text| ("replay.mlir", text)));
    }
    files
}

/// The record comes last and by a rename, so a run that is killed leaves none that is incomplete.
pub fn save(folder: &Path, record: &mut Record, files: &[(&str, String)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let pass = record.pass.as_deref().unwrap_or("check");
    let stem = format!("{}.{}.", harmless(pass), harmless(&record.function));
    let mut builder = tempfile::Builder::new();
    builder.prefix(&stem).rand_bytes(10);
    if !files.is_empty() {
        let inner = builder.tempdir_in(folder)?;
        for (name, contents) in files {
            fs::write(inner.path().join(name), contents)?;
        }
        record.files = inner.keep().file_name().map(|name| name.to_string_lossy().into());
    }
    let mut file =
        builder.suffix(".tmp").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    file.write_all((serde_json::to_string_pretty(record)? + "\n").as_bytes())?;
    let path = file.path().with_extension("json");
    file.persist(path)?;
    Ok(())
}

/// A script that makes the target from the source.
fn command(pipeline: &str) -> Option<String> {
    // A project's own passes and dialects come from its driver and its other plugins.
    let mut words = vec![env::current_exe().ok()?.display().to_string()];
    let mut arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    while let Some(argument) = arguments.next() {
        let (flag, value) =
            argument.split_once('=').map_or((&*argument, None), |(f, v)| (f, Some(v)));
        if ["load-pass-plugin", "load-dialect-plugin"].contains(&flag.trim_start_matches('-')) {
            let plugin = PathBuf::from(value.map(String::from).or_else(|| arguments.next())?);
            if !plugin.ends_with("libhec.so") && !plugin.ends_with("hec-plugin") {
                words.push(format!("{flag}={}", plugin.canonicalize().unwrap_or(plugin).display()));
            }
        }
    }
    words.extend(["--allow-unregistered-dialect".into(), format!("--pass-pipeline={pipeline}")]);
    let command = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    Some(format!("# Run with sh. It prints {AFTER}.\n{command} \"$(dirname \"$0\")/{BEFORE}\"\n"))
}

/// Keeps a name from leaving the folder, hiding, or looking like a flag.
fn harmless(name: &str) -> String {
    let keep = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    name.trim_start_matches('-').chars().take(NAME_LIMIT).map(keep).collect()
}
