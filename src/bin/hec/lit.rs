//! `hec lit`.

use crate::{Status, print};
use hec::Error;
use std::env;

/// Print the Python that makes a lit suite validate its drivers
#[derive(clap::Args)]
#[command(after_help = "Example, in lit.cfg.py:
  import subprocess
  exec(subprocess.check_output([\"hec\", \"lit\", \"my-opt\", \"--\", \"--hec-report-dir=/tmp/hec-reports\"]), {})")]
pub struct Arguments {
    /// Each driver, by the name of its program or of its substitution
    #[arg(required = true, value_name = "TOOL")]
    tools: Vec<String>,
    /// Flags of the plugin; unknown verdicts are ignored unless one says otherwise
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let hec = env::current_exe().map_err(|cause| Error::Internal(cause.to_string()))?;
        // A warning would disturb a FileCheck of standard error.
        let flags = [&["--hec-unknown=ignore".into()], &self.flags[..]].concat();
        // Python reads a JSON array of strings as a list.
        let arguments = serde_json::json!([hec.to_string_lossy(), self.tools, flags]);
        print(format!("{}\n\ninstall(*{arguments})", include_str!("lit.py")))
    }
}
