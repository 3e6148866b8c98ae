//! The file of failures that a team knows about, and does not want to fail on.

use super::{VERSION, read_versioned};
use crate::{check::KnownFailure, error::Error};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::Path};

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    failures: BTreeSet<KnownFailure>,
}

pub fn read_known_failures(path: &Path) -> Result<BTreeSet<KnownFailure>, Error> {
    read_versioned(path).map(|file: File| file.failures)
}

pub fn to_json(failures: BTreeSet<KnownFailure>) -> String {
    let file = File { version: VERSION, failures };
    serde_json::to_string_pretty(&file).expect("it holds only text and numbers")
}
