//! `hec opt`.

mod arguments;
mod dumps;

use crate::Status;
use hec::{Error, default_driver};
use std::{
    env,
    ffi::OsString,
    io,
    os::unix::process::{CommandExt, ExitStatusExt},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

/// Where the plugin is, from the folder of this program: after a build, after `make install`, and
/// after `cargo install`, which copies only programs.
const PLUGIN_PLACES: [&str; 3] = ["libhec.so", "../lib/libhec.so", "hec-plugin"];

/// Run mlir-opt, or another driver, with validation on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hec opt --affine-loop-fusion in.mlir
  hec opt --driver build/bin/my-opt --hec-unknown=error --my-pass in.mlir
  hec opt -- --help     the driver's flags, and the plugin's --hec-* flags

A driver that cannot load the plugin is validated from its dumps, and runs twice.
The exit code is 1 after a wrong pass, 2 if hec could not validate, and else the driver's.")]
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
        let driver = Driver(self.driver.unwrap_or_else(default_driver));
        let status = if driver.0 == default_driver() || driver.loads_plugin()? {
            let not_loaded = driver.refused(&format!("did not load {}", plugin()?.display()));
            let status =
                driver.with_plugin(|command| command.arg("--hec-validate").args(self.arguments))?;
            status.ok_or(not_loaded)?
        } else {
            match dumps::run(&driver, self.arguments)? {
                Some(status) => status,
                None => return Ok(1),
            }
        };
        match status.signal() {
            // Die as the driver did, which lit's `not --crash` looks for.
            Some(signal) => Err(driver
                .cannot_run(Command::new("sh").args(["-c", &format!("kill -{signal} $$")]).exec())),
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

struct Driver(PathBuf);

impl Driver {
    fn loads_plugin(&self) -> Result<bool, Error> {
        let status = self.with_plugin(|command| {
            command
                .arg("--version")
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
        });
        status.map(|status| status.is_some())
    }

    /// How the driver ended, if it loaded the plugin. Without it, LLVM takes `--hec-validate` for `-h`
    /// and exits with 0. So the plugin must say that it is there, by writing to a file.
    fn with_plugin(
        &self,
        set_up: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Option<ExitStatus>, Error> {
        let mut load = OsString::from("--load-pass-plugin=");
        load.push(plugin()?);
        let run = || {
            let handshake = tempfile::NamedTempFile::new()?;
            let status =
                set_up(self.command().arg(load).env("HEC_HANDSHAKE", handshake.path())).status()?;
            Ok((handshake.as_file().metadata()?.len() > 0).then_some(status))
        };
        run().map_err(|cause| self.cannot_run(cause))
    }

    fn command(&self) -> Command {
        Command::new(&self.0)
    }

    fn path(&self) -> &Path {
        &self.0
    }

    fn cannot_run(&self, cause: io::Error) -> Error {
        Error::Unusable(format!("cannot run {}: {cause}", self.0.display()))
    }

    fn refused(&self, what: &str) -> Error {
        Error::Unusable(format!("{} {what}, so nothing was validated", self.0.display()))
    }
}
