//! `hec check`.

use crate::{Status, TROUBLE, complain, print, print_json};
use hec::{Checker, Error, Options, Record, Source, Verdict, printable};
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    env,
    io::{self, IsTerminal, Write},
    mem::ManuallyDrop,
    path::PathBuf,
    time::Duration,
};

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
    /// Assume that integer arguments wider than i1 are >= 0
    #[arg(long)]
    assume_nonnegative: bool,
    /// Treat float add and mul as if they carried reassoc
    #[arg(long)]
    assume_reassoc: bool,
    /// Assume that no two buffer arguments or globals overlap
    #[arg(long)]
    assume_distinct: bool,
    /// The CPU time for one function
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Record each check, and the files that replay a failure
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
    /// Cut the files at their `// -----` lines, and compare chunk by chunk
    #[arg(long)]
    split_input_file: bool,
    /// A line for each function, or one JSON array of records
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print the rules of each proof, and each program's cheapest form
    #[arg(long)]
    explain: bool,
    /// Print the time, the iterations and the size of the e-graph
    #[arg(long)]
    stats: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Arguments {
    pub fn run(self) -> Status {
        let paths = self.after.iter().chain([&self.before]);
        if paths.filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Error::Unusable("standard input can be read only once".into()));
        }
        let read = if self.split_input_file { Checker::split } else { Checker::new };
        // The process ends sooner than a context can be taken apart.
        let checker = ManuallyDrop::new(read(&Source::read(&self.before)?, self.options())?);
        let bar = progress_bar(self.after.len());
        let (mut worst, mut records) = (Verdict::Equivalent, Vec::new());
        for (start, path) in (0..).step_by(STEPS as usize).zip(&self.after) {
            let progress = |done: usize, all: usize| {
                let file = printable(&path.to_string_lossy());
                bar.set_message(format!("{file}: {done}/{all} functions"));
                bar.set_position(start + STEPS * done as u64 / all as u64);
            };
            // A bad file does not keep the others from being checked.
            let checked =
                Source::read(path).and_then(|after| checker.check_with_progress(&after, progress));
            let reports = checked.unwrap_or_else(|error| {
                bar.suspend(|| complain(&error));
                worst = Verdict::Error;
                Vec::new()
            });
            for report in reports {
                worst = worst.max(report.record.verdict);
                if self.format == Format::Text {
                    bar.suspend(|| {
                        _ = io::stderr().write_all(report.diagnostic.as_bytes());
                        print(self.describe(&report.record))
                    })?;
                }
                records.push(report.record);
            }
        }
        bar.finish_and_clear();
        if self.format == Format::Json {
            print_json(&records)?;
        }
        Ok(match worst {
            Verdict::Equivalent => 0,
            Verdict::NotEquivalent => 1,
            Verdict::Error => TROUBLE,
            Verdict::Unknown => 3,
        })
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.assume_nonnegative = self.assume_nonnegative;
        options.assume_reassoc = self.assume_reassoc;
        options.assume_distinct = self.assume_distinct;
        options.timeout = self.timeout;
        options.explain = self.explain;
        options.report_dir = self.report_dir.clone();
        options.color = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
        options
    }

    fn describe(&self, record: &Record) -> String {
        let file = record.after.as_deref().unwrap_or_default();
        // A name must not pass for a line with a verdict of its own.
        let verdict =
            format!("{file}: @{}: {}", record.function, record.verdict).replace('\n', "\\n");
        let explanation = self.explain.then(|| record.explanation()).flatten();
        let details = explanation.into_iter().chain(self.stats.then(|| record.cost()));
        details.fold(verdict, |text, detail| text + "\n  " + &detail.replace('\n', "\n  "))
    }
}

/// It draws only on a terminal.
fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}");
    ProgressBar::new(STEPS * files as u64).with_style(style.expect("the template is valid"))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}
