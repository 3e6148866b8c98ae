//! The JSON record of one check. docs/reports.md is its schema.

use super::Blame;
use crate::{
    check::{KnownFailure, Seconds, Verdict},
    refute::Binding,
};
use serde::{Deserialize, Serialize};

/// The one rule of a check whose two programs are the same.
pub(super) const UNCHANGED: &str = "unchanged";

/// The verdict on one function under one pass, or in one pair of files, and its grounds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    pub(super) version: u32,
    /// The answer.
    pub verdict: Verdict,
    /// The function or other symbol, without its `@`. Enclosing modules come first: `inner::f`.
    pub function: String,
    /// The name of the pass, unless two files were compared.
    pub pass: Option<String>,
    /// The pass with its options and anchor, as `--pass-pipeline` takes it.
    pub pipeline: Option<String>,
    /// The same for all checks of one run of a pipeline.
    #[serde(default)]
    pub(super) run: Option<String>,
    /// Orders the passes of that run.
    #[serde(default)]
    pub(crate) position: Option<usize>,
    /// The file that was compared with the original.
    pub after: Option<String>,
    /// Where the function was before, as `file:line:column`.
    pub location: Option<String>,
    /// What differs, or what stopped the proof.
    pub reason: Option<String>,
    /// For an unknown, the kind of its reason. Unlike the words, it is stable.
    #[serde(default)]
    pub reason_kind: Option<String>,
    /// The notes of the diagnostic.
    pub notes: Vec<Note>,
    pub(crate) counterexample: Option<Vec<Binding>>,
    /// A condition under which a refuted pair is proved.
    pub precondition: Option<String>,
    #[serde(default)]
    pub(super) blame: Option<Blame>,
    /// What became of each argument and result whose type changed.
    #[serde(default)]
    pub signature: Vec<String>,
    /// The methods and rules of a proof.
    pub rules: Vec<String>,
    /// Each dynamic rewrite with the conditions that were proved, if they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<String>,
    /// The cheapest forms of the two programs, if they were asked for.
    pub forms: Option<[String; 2]>,
    pub(super) assumptions: Vec<String>,
    /// Whether the verdict is on a dump of the function without its module.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_module: bool,
    pub(crate) seconds: Seconds,
    pub(super) statistics: Statistics,
    /// Whether the file of known failures lists this one.
    pub(crate) known: bool,
    /// The folder next to the record that holds the files of a check without a proof.
    pub(crate) files: Option<String>,
}

/// One line of an explanation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// What it says.
    pub text: String,
    /// The op that it speaks of, as `file:line:column`.
    pub location: Option<String>,
}

/// The work that a proof took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Statistics {
    pub iterations: usize,
    pub classes: usize,
    pub nodes: usize,
    pub z3_queries: usize,
}

impl Record {
    /// How far a verdict on a dump without its module reaches.
    pub const UNSEEN: &str = "where the log does not show a function's module, the verdict is on the \
        IR as printed: 'index' has 64 bits, and only the callers in the log are checked; add \
        --mlir-print-ir-module-scope";

    /// What would list this check among the known failures.
    pub(super) fn key(&self) -> KnownFailure {
        KnownFailure { pass: self.pass.clone(), function: self.function.clone() }
    }

    /// Whether the two programs are the same, so that there was nothing to prove.
    pub fn is_unchanged(&self) -> bool {
        self.rules == [UNCHANGED]
    }

    /// The rules of a proof and the cheapest forms, as `--explain` prints them.
    pub fn explanation(&self) -> Option<String> {
        let forms = self.forms.iter().flat_map(|forms| ["before", "after"].into_iter().zip(forms));
        let forms =
            forms.map(|(side, form)| format!("\ncheapest form {side}:\n{}", form.trim_end()));
        let lines = self.signature.iter().chain(&self.rewrites).map(|line| format!("\n{line}"));
        let details = lines.chain(forms).collect::<String>();
        (self.verdict == Verdict::Equivalent)
            .then(|| format!("proved by: {}{details}", self.rules.join(", ")))
    }

    /// The time and the size of the e-graph, as `--stats` prints them.
    pub fn cost(&self) -> String {
        let Seconds { import, prove, refute, precondition } = self.seconds;
        let Statistics { iterations, classes, nodes, z3_queries } = self.statistics;
        format!(
            "{:.3} s (import {import:.3}, prove {prove:.3}, refute {refute:.3}, precondition \
             {precondition:.3}), {iterations} iterations, {classes} e-classes, {nodes} e-nodes, \
             {z3_queries} Z3 queries",
            self.seconds.total()
        )
    }
}
