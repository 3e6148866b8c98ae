//! Puts many programs into one module, and takes them out again. Starting a tool costs as much as
//! a hundred of them.
//!
//! A program is the function `@f`, after the symbols that it uses.

use itertools::Itertools;
use std::collections::HashMap;

const MARK: &str = "// program";

/// Each symbol that a program defines gets its number, as in `@f.7`.
pub fn join(programs: &[impl AsRef<str>]) -> String {
    let (mut declarations, mut text) = (Vec::new(), String::new());
    for (number, program) in programs.iter().enumerate() {
        let (declared, defined): (Vec<_>, Vec<_>) =
            items(program.as_ref()).into_iter().partition(|item| is_declaration(item));
        let names = defined.iter().filter_map(|item| symbols(item).next()).collect_vec();
        let numbered = |name: &str| match names.contains(&name) {
            true => format!("{name}.{number}"),
            false => name.to_owned(),
        };
        text += &format!("{MARK} {number}\n{}", renamed(&defined.concat(), numbered));
        declarations.extend(declared);
    }
    text + &declarations.into_iter().unique().join("")
}

/// The programs in what `mlir-opt` printed.
pub fn split(module: &str) -> Vec<String> {
    let body = module.lines().filter_map(|line| line.strip_prefix("  ")).join("\n") + "\n";
    let items = items(&body).into_iter().filter_map(|item| Some((symbols(item).next()?, item)));
    let items: HashMap<_, _> = items.collect();
    let program = |number| {
        let mut reached = vec![*items.get_key_value(&*format!("f.{number}"))?.0];
        for at in 0.. {
            let Some(user) = reached.get(at) else { break };
            reached = reached.iter().copied().chain(symbols(items[user])).unique().collect();
        }
        let (text, suffix) =
            (reached.iter().rev().map(|name| items[name]).join(""), format!(".{number}"));
        Some(renamed(&text, |name| name.trim_end_matches(&suffix).to_owned()))
    };
    (0..).map_while(program).collect()
}

/// The numbers of the programs in which a tool found errors.
pub fn at_fault(module: &str, complaint: &str) -> Vec<usize> {
    let starts = module.lines().positions(|line| line.starts_with(MARK)).collect_vec();
    let program = |error: &str| {
        let line: usize = error.split_once(": error: ")?.0.rsplit(':').nth(1)?.parse().ok()?;
        starts.partition_point(|start| *start < line).checked_sub(1)
    };
    complaint.lines().filter_map(program).collect()
}

/// The ops of a module. Each starts on a line that is not indented.
fn items(text: &str) -> Vec<&str> {
    let is_start = |at: &usize| {
        ["func.func", "llvm.func", "llvm.mlir.global", "memref.global"]
            .iter()
            .any(|op| text[*at..].starts_with(op))
    };
    let lines = text.match_indices('\n').map(|(at, _)| at + 1);
    let starts = [0].into_iter().chain(lines).filter(is_start).chain([text.len()]);
    starts.tuple_windows().map(|(start, end)| &text[start..end]).collect()
}

fn is_declaration(item: &str) -> bool {
    !item.contains(".global") && item.trim_end().lines().count() == 1
}

/// The names after each `@`. The first of an op is its own.
fn symbols(text: &str) -> impl Iterator<Item = &str> {
    text.split('@').skip(1).map(|rest| rest.split_at(name_length(rest)).0)
}

fn renamed(text: &str, rename: impl Fn(&str) -> String) -> String {
    let mut pieces = text.split('@');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, rest| {
        let (name, rest) = rest.split_at(name_length(rest));
        text + "@" + &rename(name) + rest
    })
}

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).unwrap_or(text.len())
}
