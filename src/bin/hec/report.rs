//! `hec report`.

use crate::{Status, print, print_json};
use hec::Summary;
use std::path::PathBuf;

/// Sum up report folders
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hec report shard-1 shard-2
  hec report --format html reports > report.html
  hec report --format known-failures reports > known-failures.json

Exit codes: 0 no new failure, 1 a new failure, 2 bad input.")]
pub struct Arguments {
    /// Folders that --report-dir or --hec-report-dir wrote
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Count as known the failures in this file, and no others
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// One page that needs no other file
    Html,
    /// A file for --hec-known-failures that lists every miscompile; exits with 0
    KnownFailures,
}

impl Arguments {
    pub fn run(self) -> Status {
        let summary = Summary::read(&self.folders, self.known_failures.as_deref())?;
        match self.format {
            Format::Text => print(&summary)?,
            Format::Json => print_json(&summary)?,
            Format::Html => print(summary.to_html())?,
            Format::KnownFailures => return print(summary.to_known_failures()),
        };
        Ok(u8::from(summary.new_failures() > 0))
    }
}
