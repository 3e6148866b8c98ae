//! The command line. It only calls the library.
#![forbid(unsafe_code)]

mod check;
mod lit;
mod opt;
mod reduce;
mod report;
mod simplify;
mod trace;
mod verdicts;

use clap::{CommandFactory, Parser};
use hec::{Error, Source, printable};
use std::{
    fmt::Display,
    io::{self, Write},
    panic::catch_unwind,
    path::PathBuf,
    process::ExitCode,
};

/// The exit code for bad input, bad usage and faults.
const TROUBLE: u8 = 2;

/// Proves that an MLIR pass kept a program's meaning, or shows an input on which it did not.
#[derive(Parser)]
#[command(
    name = "hec",
    version = concat!(env!("CARGO_PKG_VERSION"), " (LLVM ", env!("HEC_LLVM_VERSION"), ")"),
    after_help = "Examples:
  hec opt --affine-loop-fusion in.mlir     validate each pass of a pipeline
  hec opt --driver my-opt --cse in.mlir    the same with your own driver
  hec trace passes.log                     validate what any compiler printed
  hec check before.mlir after.mlir         compare two files

Exit codes: 0 equivalent, 1 not equivalent, 2 bad input or a fault, 3 unknown."
)]
enum Command {
    Check(check::Arguments),
    Opt(opt::Arguments),
    Trace(trace::Arguments),
    Reduce(reduce::Arguments),
    Lit(lit::Arguments),
    /// Print the normal form that the prover sees
    #[command(after_help = "Example:\n  mlir-opt --affine-loop-tile in.mlir | hec normalize -")]
    Normalize {
        /// Text or bytecode; `-` is standard input
        file: PathBuf,
    },
    Simplify(simplify::Simplify),
    Graph(simplify::Graph),
    Report(report::Arguments),
    /// Print the path of the plugin
    #[command(after_help = "Example:
  mlir-opt --load-pass-plugin=\"$(hec plugin)\" --hec-validate --cse in.mlir")]
    Plugin,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(hec completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// The exit code, or what kept a command from reaching one.
type Status = Result<u8, Error>;

fn main() -> ExitCode {
    hec::trace_from_env();
    let status = catch_unwind(|| Command::parse().run())
        .unwrap_or_else(|_| Err(Error::Internal("internal error in hec".into())));
    ExitCode::from(status.unwrap_or_else(|error| complain(&error)))
}

impl Command {
    fn run(self) -> Status {
        match self {
            Command::Check(arguments) => arguments.run(),
            Command::Opt(arguments) => arguments.run(),
            Command::Trace(arguments) => arguments.run(),
            Command::Reduce(arguments) => arguments.run(),
            Command::Lit(arguments) => arguments.run(),
            Command::Normalize { file } => print(hec::normalize(&Source::read(&file)?)?),
            Command::Simplify(arguments) => arguments.run(),
            Command::Graph(arguments) => arguments.run(),
            Command::Report(arguments) => arguments.run(),
            Command::Plugin => print(opt::plugin()?.display()),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Command::command(), "hec", &mut script);
                print(String::from_utf8_lossy(&script))
            }
        }
    }
}

/// Writes whole lines to standard output. A reader that has left does not change the exit code.
fn print(text: impl Display) -> Status {
    match writeln!(io::stdout(), "{}", printable(text.to_string().trim_end())) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Unusable(format!("cannot write the output: {cause}")))
        }
        _ => Ok(0),
    }
}

fn print_json(value: &impl serde::Serialize) -> Status {
    print(serde_json::to_string_pretty(value).map_err(|cause| Error::Internal(cause.to_string()))?)
}

fn complain(error: &Error) -> u8 {
    _ = match error {
        // MLIR's diagnostics already say where, and their only escape codes are colors.
        Error::Invalid(_) => writeln!(io::stderr(), "{error}"),
        _ => writeln!(io::stderr(), "error: {}", printable(&error.to_string())),
    };
    TROUBLE
}
