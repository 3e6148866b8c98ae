//! `hec simplify` and `hec graph`.

use crate::{Status, print, print_json, verdicts::seconds};
use hec::{Saturation, Source};
use std::{path::PathBuf, time::Duration};

/// Print a program with each scalar expression in its cheapest form
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hec simplify in.mlir | hec check in.mlir -")]
pub struct Simplify {
    /// The program, as text or bytecode; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

/// Print the saturated e-graph of the programs' scalar expressions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hec graph --format dot a.mlir b.mlir | dot -Tsvg > graph.svg")]
pub struct Graph {
    /// The programs, as text or bytecode; `-` is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// JSON, or the language of Graphviz
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
struct Limits {
    /// The most rounds of rules
    #[arg(long, value_name = "N", default_value_t = Saturation::default().iterations)]
    iterations: usize,
    /// The CPU time for one e-graph
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    Dot,
}

impl Simplify {
    pub fn run(self) -> Status {
        print(hec::simplify(&Source::read(&self.file)?, self.limits.saturation())?)
    }
}

impl Graph {
    pub fn run(self) -> Status {
        let programs = self.files.iter().map(|path| Source::read(path));
        let programs = programs.collect::<Result<Vec<_>, _>>()?;
        let graph = hec::saturate(&programs, self.limits.saturation())?;
        match self.format {
            Format::Json => print_json(&graph),
            Format::Dot => print(graph.to_dot()),
        }
    }
}

impl Limits {
    fn saturation(&self) -> Saturation {
        let mut saturation = Saturation::default();
        (saturation.iterations, saturation.timeout) = (self.iterations, self.timeout);
        saturation
    }
}
