//! `hec check`.

use crate::{Status, verdicts::Common};
use hec::{Checker, Error, Source, printable};
use indicatif::{ProgressBar, ProgressStyle};
use std::{mem::ManuallyDrop, path::PathBuf};

/// The progress bar's steps for one file.
const STEPS: u64 = 1000;

/// Compare each AFTER with BEFORE
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hec check before.mlir after.mlir
  mlir-opt --canonicalize in.mlir | hec check in.mlir -
  hec check --assume-nonnegative --format json in.mlir tiled.mlir unrolled.mlir

Exit codes: 0 equivalent, 1 not equivalent, 2 bad input or a fault, 3 unknown.")]
pub struct Arguments {
    /// The original, as text or bytecode; `-` is standard input
    before: PathBuf,
    /// The programs that should refine it
    #[arg(required = true)]
    after: Vec<PathBuf>,
    /// Cut the files at their `// -----` lines, and compare chunk by chunk
    #[arg(long)]
    split_input_file: bool,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub fn run(self) -> Status {
        let paths = self.after.iter().chain([&self.before]);
        if paths.filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Error::Unusable("standard input can be read only once".into()));
        }
        let read = if self.split_input_file { Checker::split } else { Checker::new };
        // The process ends sooner than a context can be taken apart.
        let checker = ManuallyDrop::new(read(&Source::read(&self.before)?, self.common.options())?);
        let bar = progress_bar(self.after.len());
        let mut printer = self.common.printer();
        for (start, path) in (0..).step_by(STEPS as usize).zip(&self.after) {
            let progress = |done: usize, all: usize| {
                let file = printable(&path.to_string_lossy());
                bar.set_message(format!("{file}: {done}/{all} functions"));
                bar.set_position(start + STEPS * done as u64 / all as u64);
            };
            // A bad file does not keep the others from being checked.
            let checked =
                Source::read(path).and_then(|after| checker.check_with_progress(&after, progress));
            match checked {
                Ok(reports) => {
                    bar.suspend(|| reports.iter().try_for_each(|it| printer.add(it).map(drop)))?
                }
                Err(error) => bar.suspend(|| printer.complain(&error)),
            }
        }
        bar.finish_and_clear();
        printer.finish()
    }
}

/// It draws only on a terminal.
fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}");
    ProgressBar::new(STEPS * files as u64).with_style(style.expect("the template is valid"))
}
