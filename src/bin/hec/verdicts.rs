//! What the commands that give verdicts share: their flags, and how they print.

use crate::{Status, TROUBLE, complain, print};
use hec::{Error, Options, Record, Report, Verdict};
use std::{
    env,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    time::Duration,
};

/// The flags of the plugin that bear on a check, without their `hec-`.
#[derive(clap::Args)]
pub struct Flags {
    /// Assume that integer arguments wider than i1 are >= 0
    #[arg(long)]
    assume_nonnegative: bool,
    /// Treat float add and mul as if they carried reassoc
    #[arg(long)]
    assume_reassoc: bool,
    /// Assume that no two buffer arguments or globals overlap
    #[arg(long)]
    assume_distinct: bool,
    /// Give ops the meaning that this trusted pipeline lowers them to
    #[arg(long, value_name = "PIPELINE")]
    lower: Option<String>,
    /// The CPU time for one function
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Record each check, and the files that replay a failure
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Details {
    /// Print the rules of each proof, and each program's cheapest form
    #[arg(long)]
    pub explain: bool,
    /// Print the time, the iterations and the size of the e-graph
    #[arg(long)]
    stats: bool,
}

/// The flags of `hec check` and `hec trace`.
#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    flags: Flags,
    /// The program that runs the pipeline of --lower, in place of mlir-opt
    #[arg(long, value_name = "PROGRAM", requires = "lower")]
    driver: Option<PathBuf>,
    /// A line for each function, or one JSON array of records
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    details: Details,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Prints each verdict as it comes, and keeps only the worst.
pub struct Printer {
    format: Format,
    details: Details,
    worst: Verdict,
    /// The last record in JSON, which may yet need a comma.
    held: Option<String>,
}

impl Flags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.assume_nonnegative = self.assume_nonnegative;
        options.assume_reassoc = self.assume_reassoc;
        options.assume_distinct = self.assume_distinct;
        options.lower = self.lower.clone();
        options.timeout = self.timeout;
        options.report_dir = self.report_dir.clone();
        options.color = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
        options
    }
}

impl Details {
    /// What was asked for about a check.
    pub fn of(self, record: &Record) -> impl Iterator<Item = String> {
        let explanation = self.explain.then(|| record.explanation()).flatten();
        explanation.into_iter().chain(self.stats.then(|| record.cost()))
    }
}

impl Common {
    pub fn options(&self) -> Options {
        let mut options = self.flags.options();
        options.explain = self.details.explain;
        options.driver.extend(self.driver.clone().map(PathBuf::into_os_string));
        options
    }

    pub fn printer(&self) -> Printer {
        Printer {
            format: self.format,
            details: self.details,
            worst: Verdict::Equivalent,
            held: None,
        }
    }
}

impl Printer {
    pub fn add(&mut self, Report { record, diagnostic, .. }: &Report) -> Status {
        self.worst = self.worst.max(record.verdict);
        if self.format == Format::Json {
            let json =
                serde_json::to_string_pretty(record).expect("it holds only text and numbers");
            let last = self.held.replace(format!("  {}", json.replace('\n', "\n  ")));
            return print(last.map_or("[".into(), |last| last + ","));
        }
        _ = io::stderr().write_all(diagnostic.as_bytes());
        let cause = record.pass.as_ref().or(record.after.as_ref()).map_or("", String::as_str);
        // A name must not pass for a line with a verdict of its own.
        let line =
            format!("{cause}: @{}: {}", record.function, record.verdict).replace('\n', "\\n");
        print(
            self.details
                .of(record)
                .fold(line, |text, detail| text + "\n  " + &detail.replace('\n', "\n  ")),
        )
    }

    /// For bad input that does not keep the rest from being checked.
    pub fn complain(&mut self, error: &Error) {
        complain(error);
        self.worst = Verdict::Error;
    }

    pub fn finish(self) -> Status {
        if self.format == Format::Json {
            print(self.held.map_or("[]".into(), |last| last + "\n]"))?;
        }
        Ok(match self.worst {
            Verdict::Equivalent => 0,
            Verdict::NotEquivalent => 1,
            Verdict::Error => TROUBLE,
            Verdict::Unknown => 3,
        })
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}
