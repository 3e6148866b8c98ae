//! The step inside a pass that is wrong, in words.

use crate::{
    ir::Location,
    mlir::{Message, place},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use similar::TextDiff;
use std::{fmt, time::Duration};

/// Unchanged lines round each change.
const CONTEXT: usize = 2;
/// The most lines shown of each run of removed, added or unchanged ones, and of all.
const RUN_LIMIT: usize = 10;
const LINE_LIMIT: usize = 30;
const DIFF_TIME: Duration = Duration::from_secs(1);

/// The step that is to blame and the place of its op, or why none is.
pub type Inquest = Result<(Blame, Location), Obstacle>;

/// A step whose result is refuted against the IR just before it. It displays as its cause, which
/// all failures of one bug share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blame {
    kind: BlameKind,
    /// That of a pattern, if it has one.
    name: Option<String>,
    op: String,
    location: Option<String>,
    diff: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlameKind {
    Pattern,
    Fold,
    Transform,
}

#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// The wrong change lies between the steps that hec can watch.
    NoStep,
    Conversion,
    NoVerdict,
    Timeout,
}

impl Blame {
    /// Takes the name that MLIR has for a pattern, and the IR before and after the step.
    pub fn new(kind: BlameKind, name: &str, op: &str, at: Location, texts: &[String; 2]) -> Blame {
        // Clang and GCC each have their spelling.
        let name = name.replace("(anonymous namespace)::", "").replace("{anonymous}::", "");
        // MLIR wraps each pattern that is a mere function in a class of this name.
        let name = Some(name).filter(|name| !name.is_empty() && !name.ends_with("FnPattern"));
        Blame { kind, name, op: op.into(), location: place(at), diff: diff(texts) }
    }
}

/// What a diagnostic about the function at `function` says of an inquest.
pub fn notes(inquest: &Inquest, function: Location) -> Vec<Message> {
    let (blame, at) = match inquest {
        Ok((blame, at)) => (blame, *at),
        Err(obstacle) => {
            let why = match obstacle {
                Obstacle::NoStep => "",
                Obstacle::Conversion => ", since the IR is incomplete during a dialect conversion",
                Obstacle::NoVerdict => ", since the IR between them is invalid or has no verdict",
                Obstacle::Timeout => " within the time limit",
            };
            let text = format!("no single pattern, fold or transform op could be blamed{why}");
            return vec![Message { at: function, text }];
        }
    };
    let matched = blame.name.as_ref().map(|_| format!(", on this '{}'", blame.op));
    let culprit = format!("the wrong step is {blame}{}", matched.unwrap_or_default());
    let change = format!("it makes this change:\n{}", blame.diff);
    [culprit, change].map(|text| Message { at, text }).into()
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let op = &self.op;
        match (self.kind, &self.name) {
            (BlameKind::Pattern, Some(name)) => write!(f, "the pattern '{name}'"),
            (BlameKind::Pattern, None) => write!(f, "a pattern of '{op}' that has no name"),
            (BlameKind::Fold, _) => write!(f, "the fold of '{op}'"),
            (BlameKind::Transform, _) => write!(f, "the transform op '{op}'"),
        }
    }
}

/// The first lines of a unified diff.
fn diff([before, after]: &[String; 2]) -> String {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, after);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT) {
        lines.extend((!lines.is_empty()).then(|| " ...".to_owned()));
        let changes = hunk.iter().flat_map(|change| diff.iter_changes(change));
        for (tag, run) in &changes.chunk_by(|line| line.tag()) {
            let run = run.map(|line| format!("{tag}{}", line.value().trim_end()));
            lines.extend(shortened(run.collect(), RUN_LIMIT, &format!("{tag}...")));
        }
    }
    shortened(lines, LINE_LIMIT, " ...").join("\n")
}

fn shortened(mut lines: Vec<String>, limit: usize, mark: &str) -> Vec<String> {
    if lines.len() > limit {
        lines.splice(limit - 1.., [mark.into()]);
    }
    lines
}
