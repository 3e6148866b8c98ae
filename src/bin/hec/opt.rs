//! `hec opt`.

use crate::Status;
use hec::Error;
use std::{
    env,
    ffi::OsString,
    io,
    os::unix::process::{CommandExt, ExitStatusExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// Where the plugin is, from the folder of this program: after a build, after `make install`, and
/// after `cargo install`, which copies only programs.
const PLUGIN_PLACES: [&str; 3] = ["libhec.so", "../lib/libhec.so", "hec-plugin"];
const LLVM_VERSION: &str = env!("HEC_LLVM_VERSION");

/// Run mlir-opt with the plugin loaded and validation on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hec opt --affine-loop-fusion in.mlir
  hec opt --driver build/bin/my-opt --hec-unknown=error --my-pass in.mlir
  hec opt -- --help     the driver's flags, and the plugin's --hec-* flags

The exit code is the driver's, or 2 if the plugin did not load.")]
pub struct Arguments {
    /// The program to run in place of the mlir-opt that hec was built for; it comes first
    #[arg(long, value_name = "PROGRAM")]
    driver: Option<PathBuf>,
    /// Passed to the driver as they are
    #[arg(value_name = "ARGS", trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let driver = self.driver.unwrap_or_else(default_driver);
        let cannot_run =
            |cause: io::Error| Error::Unusable(format!("cannot run {}: {cause}", driver.display()));
        let plugin = plugin()?;
        let mut load = OsString::from("--load-pass-plugin=");
        load.push(&plugin);

        // Without the plugin, LLVM takes --hec-validate for -h and exits with 0. So the plugin
        // must say that it is there, by writing to this file.
        let handshake = tempfile::NamedTempFile::new().map_err(cannot_run)?;
        let mut command = Command::new(&driver);
        command.arg(load).arg("--hec-validate").args(self.arguments);
        let status = command.env("HEC_HANDSHAKE", handshake.path()).status().map_err(cannot_run)?;
        if handshake.as_file().metadata().map_err(cannot_run)?.len() == 0 {
            return Err(not_loaded(&driver, &plugin));
        }
        drop(handshake);
        match status.signal() {
            // Die as the driver did, which lit's `not --crash` looks for.
            Some(signal) => Err(cannot_run(
                Command::new("sh").args(["-c", &format!("kill -{signal} $$")]).exec(),
            )),
            None => Ok(status.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX)),
        }
    }
}

pub fn plugin() -> Result<PathBuf, Error> {
    let program = env::current_exe().unwrap_or_default();
    let folder = program.parent().unwrap_or(&program);
    PLUGIN_PLACES.iter().find_map(|place| folder.join(place).canonicalize().ok()).ok_or_else(|| {
        Error::Unusable(format!("cannot find libhec.so in {0} or {0}/../lib", folder.display()))
    })
}

fn default_driver() -> PathBuf {
    let own = Path::new(env!("HEC_LLVM_TOOLS")).join("mlir-opt");
    if own.exists() { own } else { "mlir-opt".into() }
}

fn not_loaded(driver: &Path, plugin: &Path) -> Error {
    let output = Command::new(driver).arg("--version").stdin(Stdio::null()).output();
    let output = output.map(|output| output.stdout).unwrap_or_default();
    let output = String::from_utf8_lossy(&output);
    let version =
        output.split_once("LLVM version").and_then(|(_, rest)| rest.split_whitespace().next());
    let cause = match version {
        Some(theirs) if theirs != LLVM_VERSION => {
            format!("it is built on LLVM {theirs}, and hec on LLVM {LLVM_VERSION}")
        }
        _ => format!(
            "it must call MlirOptMain, and link libMLIR.so of LLVM {LLVM_VERSION} or export its symbols"
        ),
    };
    let (driver, plugin) = (driver.display(), plugin.display());
    Error::Unusable(format!("{driver} did not load {plugin}, so nothing was validated: {cause}"))
}
