//! What fails a run.

use super::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The user's say in what a verdict does.
#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub known: BTreeSet<KnownFailure>,
    pub on_unknown: OnUnknown,
}

/// A check that a team knows about, and does not want to fail on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KnownFailure {
    pub pass: Option<String>,
    pub function: String,
}

/// What a check that is unknown does to a pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnUnknown {
    /// It gives a warning.
    #[default]
    Warn,
    /// It fails.
    Error,
    /// Nothing.
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    None,
    Warns,
    /// It is a known failure.
    Excused,
    Fails,
}

impl Gate {
    pub fn judge(&self, check: &KnownFailure, verdict: Verdict) -> Consequence {
        match (verdict, self.on_unknown) {
            (Verdict::Equivalent, _) => Consequence::None,
            // A fault of hec's own is never excused.
            (Verdict::Error, _) => Consequence::Fails,
            _ if self.known.contains(check) => Consequence::Excused,
            (Verdict::NotEquivalent, _) | (_, OnUnknown::Error) => Consequence::Fails,
            (_, OnUnknown::Warn) => Consequence::Warns,
            (_, OnUnknown::Ignore) => Consequence::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_setting_excuses_a_fault() {
        let check = KnownFailure { pass: None, function: "f".into() };
        let gate = Gate { known: [check.clone()].into(), on_unknown: OnUnknown::Ignore };
        assert_eq!(gate.judge(&check, Verdict::NotEquivalent), Consequence::Excused);
        assert_eq!(gate.judge(&check, Verdict::Error), Consequence::Fails);
    }
}
