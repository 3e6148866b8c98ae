//! Puts findings into words, records and files. It decides nothing.

mod blame;
mod bug;
mod folder;
mod html;
mod known;
mod pass;
mod reach;
mod reason;
mod record;
mod replay;
mod reporter;
mod summary;

pub use blame::{Blame, BlameKind, Inquest, Obstacle};
pub use bug::BugReport;
pub use folder::{AFTER, BEFORE, Modules, REPLAY};
pub use known::read_known_failures;
pub use pass::{Pass, Run};
pub use record::{Note, Record, Statistics};
pub use reporter::{Cause, Reporter, remark};
pub use summary::Summary;

use crate::error::Error;
use serde::{Deserialize, de::DeserializeOwned};
use std::{fs::File, io, path::Path};

/// The version of every JSON format. Fields may be added within a version, and never change.
const VERSION: u32 = 1;

/// Reads one of hec's JSON files, and refuses a version whose meaning it cannot know.
fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let read = || {
        let text = io::read_to_string(encoding_rs_io::DecodeReaderBytes::new(File::open(path)?))?;
        match serde_json::from_str(&text)? {
            Header { version: VERSION } => Ok(serde_json::from_str(&text)?),
            Header { version } => Err(io::Error::other(format!(
                "it has version {version}, and this hec reads version {VERSION}"
            ))),
        }
    };
    read().map_err(Error::reading(path))
}
