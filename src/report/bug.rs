//! A bug report in Markdown, for an issue tracker.

use super::{REPLAY, Record};
use crate::printable::printable;
use itertools::Itertools;
use std::{fmt, path::Path};

pub struct BugReport<'a> {
    pub record: &'a Record,
    /// The driver's.
    pub version: &'a str,
    pub command: &'a str,
    /// The file that the record speaks of, and its text.
    pub input: (&'a Path, &'a str),
    pub output: &'a str,
    pub replay: Option<&'a str>,
}

impl BugReport<'_> {
    /// What the report calls its program.
    pub const INPUT: &'static str = "input.mlir";

    fn counterexample(&self) -> String {
        let notes = self.record.notes.iter().map(|note| {
            format!(
                "{}note: {}",
                note.location.iter().map(|at| format!("{at}: ")).join(""),
                note.text
            )
        });
        let text = self.record.reason.iter().cloned().chain(notes).join("\n");
        printable(&text.replace(&*self.input.0.to_string_lossy(), Self::INPUT))
    }
}

impl fmt::Display for BugReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let BugReport { record, version, command, input: (_, input), output, replay } = self;
        let [pass, function] =
            [record.pass.as_deref().unwrap_or_default(), &format!("@{}", record.function)]
                .map(code);
        writeln!(f, "# {pass} miscompiles {function}\n")?;
        writeln!(
            f,
            "Version: {}. Found and reduced by hec {}.\n",
            code(version),
            env!("CARGO_PKG_VERSION")
        )?;
        writeln!(f, "## Command\n\n{}", block("sh", &format!("{command} {}", Self::INPUT)))?;
        writeln!(f, "## Input\n\n{}", block("mlir", input))?;
        writeln!(f, "## Wrong output\n\n{}", block("mlir", output))?;
        write!(
            f,
            "## Counterexample\n\nThe source is the input, and the target is the output.\n\n{}",
            block("text", &self.counterexample())
        )?;
        let Some(replay) = replay else { return Ok(()) };
        writeln!(
            f,
            "\n## Replay\n\nThis runs both under `mlir-runner`, by the command in its first comment.\n"
        )?;
        writeln!(f, "<details><summary>{REPLAY}</summary>\n\n{}\n</details>", block("mlir", replay))
    }
}

fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), text.replace(char::is_control, " "));
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

/// More backticks than the text has in a row, so that it cannot end its own block.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}
