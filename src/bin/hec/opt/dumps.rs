//! Validates a driver that cannot load the plugin. The flags that make its dumps readable would
//! change its output, so it runs once for the dumps, and then once more just as it was asked to.

use super::{
    Driver,
    arguments::{Sorted, sort},
};
use hec::{Error, Trace, Validated, printable};
use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Seek, Write},
    os::unix::fs::FileTypeExt,
    process::{ExitStatus, Stdio},
};
use tempfile::NamedTempFile;

const DUMP_FLAGS: [&str; 6] = [
    "--mlir-print-ir-before-all",
    "--mlir-print-ir-after-all",
    "--mlir-print-ir-module-scope",
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-disable-threading",
];

/// How the driver ended, or `None` if a pass failed validation.
pub fn run(driver: &Driver, mut arguments: Vec<OsString>) -> Result<Option<ExitStatus>, Error> {
    let cannot_run = |cause| driver.cannot_run(cause);
    let _copies = copy_pipes(&mut arguments).map_err(cannot_run)?;
    let mut sorted = sort(arguments)?;
    sorted.options.driver.insert(0, driver.path().into());
    let (trace, rehearsal, input) = rehearse(driver, &sorted.quiet).map_err(cannot_run)?;
    for pass in sorted.policy.passes.iter().chain(&sorted.policy.skip) {
        if !trace.has_pass(pass) && !lists_pass(&help(driver)?, pass) {
            return Err(Error::Unusable(format!("'{pass}' is not a pass")));
        }
    }
    if trace.is_empty() && !prints_dumps(driver)? {
        let flag = DUMP_FLAGS[0];
        return Err(driver.refused(&format!(
            "neither loads the plugin nor prints dumps to standard error with {flag}"
        )));
    }
    match validate(&trace, &sorted) {
        Ok(true) => {}
        Ok(false) => return Ok(None),
        // A driver that fails may leave its log unfinished, and is about to say why.
        Err(_) if !rehearsal.success() => {}
        Err(error) => return Err(error),
    }
    let input = input.map_or(Stdio::inherit(), Stdio::from);
    let status = driver.command().args(&sorted.plain).stdin(input).status().map_err(cannot_run)?;
    if status.success() && !rehearsal.success() {
        return Err(driver.refused(&format!("fails with {}", DUMP_FLAGS.join(" "))));
    }
    Ok(Some(status))
}

/// Whether all passes may stand. It stops at the first that may not, as the plugin does.
fn validate(
    trace: &Trace,
    Sorted { options, policy, details, .. }: &Sorted,
) -> Result<bool, Error> {
    if trace.is_empty() {
        return Ok(true);
    }
    for result in trace.validate(options, policy)? {
        let Validated::Reports(reports) = result? else { continue };
        for report in &reports {
            _ = io::stderr().write_all(report.diagnostic.as_bytes());
            let (function, pass) =
                (&report.record.function, report.record.pass.as_deref().unwrap_or_default());
            for detail in details.of(&report.record) {
                eprintln!(
                    "{}",
                    printable(&format!("remark: @{function} after pass '{pass}': {detail}"))
                );
            }
        }
        if reports.iter().any(|report| report.fails) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Runs the driver for its dumps. If it wants standard input, that is kept for the second run.
fn rehearse(
    driver: &Driver,
    arguments: &[OsString],
) -> io::Result<(Trace, ExitStatus, Option<File>)> {
    let run = |input: &mut File| -> io::Result<_> {
        input.rewind()?;
        dump(driver, arguments, input.try_clone()?.into())
    };
    // Standard input may never end, or be meant for a later program. So a blank stands in at first.
    let mut input = tempfile::tempfile()?;
    input.write_all(b" ")?;
    let (trace, status) = run(&mut input)?;
    if input.stream_position()? == 0 {
        return Ok((trace, status, None));
    }
    input.rewind()?;
    input.set_len(0)?;
    io::copy(&mut io::stdin(), &mut input)?;
    let (trace, status) = run(&mut input)?;
    input.rewind()?;
    Ok((trace, status, Some(input)))
}

fn dump(driver: &Driver, arguments: &[OsString], input: Stdio) -> io::Result<(Trace, ExitStatus)> {
    let mut command = driver.command();
    command.args(DUMP_FLAGS).args(arguments).stdin(input);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let trace = Trace::from_reader("<dumps>", child.stderr.take().expect("it is piped"))?;
    Ok((trace, child.wait()?))
}

/// Whether a run without dumps is one without passes. A driver may take the flags and ignore them,
/// and a script round it may send standard error elsewhere.
fn prints_dumps(driver: &Driver) -> Result<bool, Error> {
    let probe = dump(driver, &["--pass-pipeline=builtin.module(cse)".into()], Stdio::null());
    let (trace, status) = probe.map_err(|cause| driver.cannot_run(cause))?;
    Ok(!trace.is_empty() || !status.success() && help(driver)?.contains(DUMP_FLAGS[0]))
}

/// An input such as `<(...)` can be read only once, so a copy takes its place.
fn copy_pipes(arguments: &mut [OsString]) -> io::Result<Vec<NamedTempFile>> {
    let (mut copies, mut is_output) = (Vec::new(), false);
    for argument in arguments {
        if argument == "/dev/stdin" {
            *argument = "-".into();
        } else if !is_output && fs::metadata(&*argument).is_ok_and(|it| it.file_type().is_fifo()) {
            let mut copy = NamedTempFile::new()?;
            io::copy(&mut File::open(&*argument)?, &mut copy)?;
            *argument = copy.path().into();
            copies.push(copy);
        }
        is_output = argument == "-o" || argument == "--o";
    }
    Ok(copies)
}

fn help(driver: &Driver) -> Result<String, Error> {
    let help = driver.command().arg("--help").stdin(Stdio::null()).output();
    Ok(String::from_utf8_lossy(&help.map_err(|cause| driver.cannot_run(cause))?.stdout).into())
}

/// The help lists each pass under one heading, and its options one level deeper.
fn lists_pass(help: &str, pass: &str) -> bool {
    let lines = help.lines().skip_while(|line| line.trim() != "Passes:").skip(1);
    let lines = lines.take_while(|line| line.trim() != "Pass Pipelines:");
    let mut flags = lines.filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
    flags.any(|flag| flag == pass)
}
