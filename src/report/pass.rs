//! The pass that a check is about.

use crate::mlir::default_pass;
use itertools::Itertools;
use std::hash::{BuildHasher, RandomState};

/// One pass at its place in a pipeline.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pass {
    pub name: String,
    /// As a pipeline spells it. Most dumps do not say.
    pub with_options: Option<String>,
    /// The name of the op that it ran on.
    pub anchor: String,
    pub run: Run,
    /// Greater than that of each pass that ran on the same IR before.
    pub position: usize,
}

/// Tells one run of a pipeline from all others, on any machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run(pub(super) u64);

impl Default for Run {
    fn default() -> Run {
        Run(RandomState::new().hash_one(()))
    }
}

impl Pass {
    /// As `--pass-pipeline` takes it.
    pub(super) fn pipeline(&self) -> Option<String> {
        let pass = self.with_options.as_ref()?;
        Some(match self.anchor.as_str() {
            "builtin.module" => format!("builtin.module({pass})"),
            anchor => format!("builtin.module({anchor}({pass}))"),
        })
    }

    /// The name, and the options that are known not to be at their defaults.
    pub(super) fn brief(&self) -> String {
        let (Some(own), Some(default)) = (&self.with_options, default_pass(&self.name)) else {
            return self.name.clone();
        };
        let defaults = options(&default);
        match options(own).iter().filter(|option| !defaults.contains(option)).join(" ").as_str() {
            "" => self.name.clone(),
            chosen => format!("{}{{{chosen}}}", self.name),
        }
    }
}

/// The parts of `name{a=1 b={c d}}` between its outermost spaces.
fn options(pass: &str) -> Vec<&str> {
    let inner = pass.split_once('{').and_then(|(_, rest)| rest.strip_suffix('}'));
    let mut depth = 0;
    let is_gap = |c| {
        depth += i32::from(matches!(c, '{' | '(')) - i32::from(matches!(c, '}' | ')'));
        c == ' ' && depth == 0
    };
    inner.unwrap_or_default().split(is_gap).filter(|option| !option.is_empty()).collect()
}
