//! The file of failures that a team knows about, and does not want to fail on.

use super::{Record, VERSION, Verdict, read_versioned};
use crate::Error;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::Path};

/// Pairs of a pass and a function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownFailures {
    version: u32,
    failures: BTreeSet<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    pass: Option<String>,
    function: String,
}

impl KnownFailures {
    pub fn read(path: &Path) -> Result<KnownFailures, Error> {
        read_versioned(path)
    }

    pub fn of<'a>(records: impl Iterator<Item = &'a Record>) -> KnownFailures {
        KnownFailures { version: VERSION, failures: records.map(Key::of).collect() }
    }

    /// A fault of hec's own is never excused.
    pub fn excuses(&self, record: &Record) -> bool {
        matches!(record.verdict, Verdict::NotEquivalent | Verdict::Unknown)
            && self.failures.contains(&Key::of(record))
    }
}

impl Default for KnownFailures {
    fn default() -> KnownFailures {
        KnownFailures::of([].into_iter())
    }
}

impl Key {
    fn of(record: &Record) -> Key {
        Key { pass: record.pass.clone(), function: record.function.clone() }
    }
}
