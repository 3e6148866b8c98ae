//! `hec reduce`.

use crate::{Status, print, verdicts::Flags};
use hec::{Error, Reducer, Source, default_driver, printable};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::{consts::SIGINT, flag};
use std::{
    env,
    ffi::OsString,
    ops::ControlFlow::{Break, Continue},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// What a shell gives for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

/// Print the smallest program found that these passes still miscompile
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hec reduce in.mlir -- --cse --affine-loop-fusion > small.mlir
  hec reduce --driver my-opt --report-dir reports in.mlir -- --my-pass     also write a bug report

Ctrl-C prints the best program so far.
Exit codes: 0 reduced, 2 bad input or no pass is refuted, 130 interrupted.")]
pub struct Arguments {
    /// Text or bytecode; `-` is standard input
    file: PathBuf,
    /// The program to run in place of the mlir-opt that hec was built for
    #[arg(long, value_name = "PROGRAM")]
    driver: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    /// The arguments of the driver
    #[arg(last = true, required = true, value_name = "PASSES")]
    passes: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let internal = |cause: std::io::Error| Error::Internal(cause.to_string());
        let (program, hec) = (Source::read(&self.file)?, env::current_exe().map_err(internal)?);
        let (driver, options) = (self.driver.unwrap_or_else(default_driver), self.flags.options());
        // A second Ctrl-C ends hec at once.
        let stop = Arc::new(AtomicBool::new(false));
        flag::register_conditional_default(SIGINT, stop.clone()).map_err(internal)?;
        flag::register(SIGINT, stop.clone()).map_err(internal)?;
        let is_stopped = || stop.load(Ordering::Relaxed);

        // It draws only on a terminal.
        let style = ProgressStyle::with_template("{spinner} {elapsed}, {pos} programs tried{msg}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(200));
        let reducer =
            Reducer { hec: &hec, driver: &driver, passes: &self.passes, options: &options };
        let reduction = reducer.reduce(&program, |ops| {
            bar.inc(1);
            bar.set_message(format!(", {ops} ops left"));
            if is_stopped() { Break(()) } else { Continue(()) }
        });
        bar.finish_and_clear();
        let reduction = match reduction {
            Err(_) if is_stopped() => return Ok(INTERRUPTED),
            reduction => reduction?,
        };
        print(&reduction.program)?;
        let reason = reduction.record.reason.as_deref().unwrap_or_default();
        eprintln!("note: {}", printable(&format!("under {}, {reason}", reduction.command)));
        if let Some(path) = reduction.bug_report {
            eprintln!("note: the bug report is {}", printable(&path.to_string_lossy()));
        }
        Ok(if is_stopped() { INTERRUPTED } else { 0 })
    }
}
