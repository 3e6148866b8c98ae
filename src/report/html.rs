//! The summary as one page that needs no other file.

use super::{Record, Summary, reach, summary::FailedCheck};
use minijinja::{Environment, context};
use serde::Serialize;
use similar::{DiffTag, TextDiff};
use std::{ops::Range, time::Duration};

/// Unchanged lines round each change.
const CONTEXT: usize = 6;
/// The most rows shown for one failure. An unrolled loop can have a hundred thousand.
const ROW_LIMIT: usize = 2000;
/// After this the diff is still right, but may be longer than it need be.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// A line of each side, numbered from one.
#[derive(Serialize)]
struct Row {
    changed: bool,
    starts_hunk: bool,
    before: Option<(usize, String)>,
    after: Option<(usize, String)>,
}

impl Summary {
    /// A page with a bar for each pass, and for each cause of failures a counterexample and a diff.
    pub fn to_html(&self) -> String {
        let firsts = self.causes.iter().map(|cause| &self.failures[cause.failures[0]]);
        let diffs: Vec<_> = firsts.map(side_by_side).collect();
        let (passes, reaches) = (&self.passes, reach::lines(&self.functions));
        let (row_limit, unseen) = (ROW_LIMIT, Record::UNSEEN);
        let context = context! { summary => self, passes, reaches, diffs, row_limit, unseen };
        // The name's extension turns escaping on.
        Environment::new()
            .render_named_str("report.html", include_str!("report.html"), context)
            .expect("the template is valid")
    }
}

fn side_by_side(failure: &FailedCheck) -> Vec<Row> {
    let Some([before, after]) = failure.programs() else { return Vec::new() };
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&before, &after);
    let line = |lines: &[&str], mut range: Range<usize>, offset| {
        range.nth(offset).map(|at| (at + 1, lines[at].trim_end().to_owned()))
    };
    let mut rows = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT) {
        let start = rows.len();
        for (tag, old, new) in hunk.iter().map(|change| change.as_tag_tuple()) {
            for offset in 0..old.len().max(new.len()) {
                rows.push(Row {
                    changed: tag != DiffTag::Equal,
                    starts_hunk: rows.len() == start,
                    before: line(diff.old_slices(), old.clone(), offset),
                    after: line(diff.new_slices(), new.clone(), offset),
                });
            }
        }
    }
    rows
}
