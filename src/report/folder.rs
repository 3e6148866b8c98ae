//! The report folder, which any number of processes may write to at once.

use super::{Record, replay};
use crate::{
    check::{Finding, Outcome},
    mlir::Symbol,
};
use std::{
    cell::OnceCell,
    env,
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::Builder;

pub const BEFORE: &str = "before.mlir";
pub const AFTER: &str = "after.mlir";
pub const REPLAY: &str = "replay.mlir";

/// The most characters that a pass or a function adds to a file name.
const NAME_LIMIT: usize = 60;
/// The random characters that keep the names of all runs apart.
const RANDOM: usize = 10;

/// The whole IR before and after. Its checks share one copy on disk, since there may be thousands.
pub struct Modules<'a> {
    sides: [&'a Symbol<'a>; 2],
    written_to: OnceCell<PathBuf>,
}

impl<'a> Modules<'a> {
    pub fn new(sides: [&'a Symbol<'a>; 2]) -> Self {
        Modules { sides, written_to: OnceCell::new() }
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        let first = self.written_to.get_or_init(|| folder.into());
        for (name, module) in [BEFORE, AFTER].into_iter().zip(self.sides) {
            let path = folder.join(name);
            let text = || module.copy().symbol().to_file() + "\n";
            fs::hard_link(first.join(name), &path).or_else(|_| fs::write(&path, text()))?;
        }
        Ok(())
    }
}

/// Writes the files that show a check without a proof, and names their folder in the record. Only
/// for a pass of this process is the command known.
pub fn save_files(
    folder: &Path,
    record: &mut Record,
    finding: &Finding,
    modules: Option<&Modules>,
    is_own_pass: bool,
) -> io::Result<()> {
    let excerpts = finding.excerpts.as_ref();
    let own = finding
        .unlowered
        .as_ref()
        .or(excerpts)
        .map(|sides| sides.each_ref().map(|(_, module)| module.symbol()));
    let own = own.as_ref().map(|sides| Modules::new(sides.each_ref()));
    let Some(modules) = modules.or(own.as_ref()) else { return Ok(()) };

    fs::create_dir_all(folder)?;
    let inner = Builder::new().prefix(&stem(record)).rand_bytes(RANDOM).tempdir_in(folder)?;
    modules.write(inner.path())?;
    if let Some(script) = record.pipeline.as_deref().filter(|_| is_own_pass).and_then(command) {
        fs::write(inner.path().join("reproduce.sh"), script)?;
    }
    if let (Outcome::Refuted(refutation), Some(excerpts)) = (&finding.outcome, excerpts)
        && let Some(program) = replay::program(excerpts, &refutation.counterexample)
    {
        fs::write(inner.path().join(REPLAY), program)?;
    }
    record.files = inner.keep().file_name().map(|name| name.to_string_lossy().into());
    Ok(())
}

/// A record arrives by a rename, so a run that is killed leaves none that is incomplete.
pub fn save_record(folder: &Path, record: &Record) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = Builder::new()
        .prefix(&stem(record))
        .rand_bytes(RANDOM)
        .suffix(".tmp")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    file.write_all((serde_json::to_string_pretty(record)? + "\n").as_bytes())?;
    let path = file.path().with_extension("json");
    file.persist(path)?;
    Ok(())
}

fn stem(record: &Record) -> String {
    let pass = record.pass.as_deref().unwrap_or("check");
    format!("{}.{}.", harmless(pass), harmless(&record.function))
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
