//! Has a program like `mlir-opt` run the pipeline that lowers the user's own ops.

use crate::{
    check::{Lower, Lowering, Options},
    error::Error,
    mlir::{Context, Owned},
};
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The `mlir-opt` of the MLIR that hec was built for, or else the one on the `PATH`.
pub fn default_driver() -> PathBuf {
    let own = Path::new(env!("HEC_LLVM_TOOLS")).join("mlir-opt");
    if own.exists() { own } else { "mlir-opt".into() }
}

/// Makes sure that the driver knows the pipeline, so that a typo is not taken for an unknown.
pub fn try_lowering(options: &Options) -> Result<(), Error> {
    let Some(pipeline) = &options.lower else { return Ok(()) };
    let failed = |cause| Error::Unusable(format!("cannot lower with '{pipeline}': {cause}"));
    run(&options.driver, pipeline, "").map(drop).map_err(failed)
}

/// Gives `work` the lowering that `options` ask for, whose results are read into `context`.
pub fn with_lowering<T>(
    options: &Options,
    context: &Context,
    work: impl FnOnce(Lowering) -> T,
) -> T {
    let lower = options.lower.as_ref().map(|pipeline| {
        |module: Owned| {
            let text = run(&options.driver, pipeline, &module.to_portable_file())?;
            let lowered = context.parse_part("<lowered>", &text, 0, false);
            let mut lowered = lowered.map_err(|rejection| rejection.message)?;
            context.share_constants(&mut lowered);
            Ok(lowered)
        }
    });
    work(Lowering(lower.as_ref().map(|lower| lower as Lower)))
}

/// What the pipeline makes of a module, or its first error.
fn run(driver: &[OsString], pipeline: &str, module: &str) -> Result<Vec<u8>, String> {
    let program = driver.first().map_or_else(default_driver, PathBuf::from);
    let run = || {
        let input = tempfile::NamedTempFile::new()?;
        fs::write(&input, module)?;
        let mut command = Command::new(&program);
        command.args(driver.iter().skip(1)).args(flags(pipeline)).arg(input.path());
        command.args([
            "--allow-unregistered-dialect",
            "--mlir-print-op-generic",
            "--mlir-print-debuginfo",
        ]);
        command.stdin(Stdio::null()).output()
    };
    let output = run().map_err(|cause| format!("cannot run {}: {cause}", program.display()))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let error = said.split_once("error: ").map_or(&*said, |(_, error)| error).lines().next();
    Err(error.map_or_else(|| output.status.to_string(), String::from))
}

/// A plain list of passes becomes a flag for each, since then the driver nests them as they need.
fn flags(pipeline: &str) -> Vec<String> {
    let (pipeline, mut depth) = (pipeline.trim(), 0);
    let is_gap = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let flag = |pass: &str| {
        let with_options = pass.strip_suffix('}').and_then(|pass| pass.split_once('{'));
        match with_options {
            Some((name, options)) if !name.contains('(') => Some(format!("--{name}={options}")),
            _ => (!pass.contains(['(', ')'])).then(|| format!("--{pass}")),
        }
    };
    let flags: Option<_> = pipeline.split(is_gap).map(str::trim).map(flag).collect();
    flags.unwrap_or_else(|| match pipeline.starts_with("builtin.module(") {
        true => vec![format!("--pass-pipeline={pipeline}")],
        false => vec![format!("--pass-pipeline=builtin.module({pipeline})")],
    })
}
