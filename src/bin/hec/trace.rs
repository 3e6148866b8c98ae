//! `hec trace`.

use crate::{Status, verdicts::Common};
use hec::{Error, Policy, Record, Trace, Validated, printable};
use std::path::PathBuf;

/// Validate each pass from the IR that a compiler printed
#[derive(clap::Args)]
#[command(after_help = "Example:
  my-compiler in.mlir --mlir-print-ir-before-all --mlir-print-ir-after-all \\
    --mlir-print-ir-module-scope --mlir-print-op-generic --mlir-disable-threading 2> passes.log
  hec trace passes.log

Exit codes: 0 equivalent, 1 not equivalent, 2 bad input or a fault, 3 unknown.")]
pub struct Arguments {
    /// A log, `-` for standard input, or the folder of --mlir-print-ir-tree-dir
    dump: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct Choice {
    /// Validate only these passes
    #[arg(long, value_name = "a,b", value_delimiter = ',')]
    passes: Vec<String>,
    /// Do not validate these passes
    #[arg(long, value_name = "a,b", value_delimiter = ',')]
    skip: Vec<String>,
}

impl Choice {
    pub fn policy(&self) -> Policy {
        let mut policy = Policy::default();
        (policy.passes, policy.skip) = (self.passes.clone(), self.skip.clone());
        policy
    }
}

impl Arguments {
    pub fn run(self) -> Status {
        let (options, policy) = (self.common.options(), self.choice.policy());
        let (trace, mut printer) = (Trace::read(&self.dump)?, self.common.printer());
        let (mut has_result, mut lacks_module, mut last_error) = (false, false, String::new());
        for result in trace.validate(&options, &policy)? {
            match result {
                Ok(Validated::Reports(reports)) => {
                    has_result |= !reports.is_empty();
                    lacks_module |= reports.iter().any(|report| report.record.lacks_module);
                    reports.iter().try_for_each(|report| printer.add(report).map(drop))?;
                }
                Ok(Validated::NoResult(why)) => eprintln!("warning: {}", printable(&why)),
                // What is wrong with one dump is mostly wrong with hundreds.
                Err(error) => {
                    let cause =
                        error.to_string().rsplit("': ").next().unwrap_or_default().to_owned();
                    if std::mem::replace(&mut last_error, cause) != last_error {
                        printer.complain(&error);
                    }
                }
            }
        }
        if lacks_module {
            eprintln!("note: {}", Record::UNSEEN);
        }
        let absent = policy.passes.iter().find(|pass| !trace.has_pass(pass));
        let lack = match absent {
            Some(pass) => Some(format!("no pass '{pass}'")),
            None if has_result || !last_error.is_empty() => None,
            None => Some("no pass on a function to validate".into()),
        };
        if let Some(lack) = lack {
            printer.complain(&Error::Unusable(format!("{} has {lack}", self.dump.display())));
        }
        printer.finish()
    }
}
