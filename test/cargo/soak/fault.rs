//! Small faults, each of which leaves a function valid.

use crate::program::Pick;
use itertools::Itertools;

const SWAPS: [(&str, &str); 26] = [
    ("tosa.maximum", "tosa.minimum"),
    ("tosa.sub", "tosa.add"),
    ("tosa.bitwise_xor", "tosa.bitwise_or"),
    ("tosa.reduce_min", "tosa.reduce_max"),
    ("linalg.add", "linalg.sub"),
    ("linalg.sub", "linalg.add"),
    ("arith.addi", "arith.subi"),
    ("arith.subi", "arith.addi"),
    ("arith.muli", "arith.addi"),
    ("arith.andi", "arith.ori"),
    ("arith.xori", "arith.ori"),
    ("arith.minsi", "arith.minui"),
    ("arith.maxsi", "arith.minsi"),
    ("arith.divsi", "arith.divui"),
    ("arith.remsi", "arith.remui"),
    ("arith.shrsi", "arith.shrui"),
    ("arith.extsi", "arith.extui"),
    ("arith.addf", "arith.subf"),
    ("arith.mulf", "arith.divf"),
    ("arith.maximumf", "arith.minimumf"),
    (" slt,", " sle,"),
    (" sge,", " sgt,"),
    (" olt,", " ult,"),
    (" floordiv ", " ceildiv "),
    (" >= 0", " == 0"),
    ("[%arg0]", "[%arg1]"),
];

/// The ops in which any number may grow by one.
const NUMBERED: [&str; 6] =
    ["affine.for", "affine.if", "affine.apply", "affine.min", "affine.load", "affine.store"];

/// The function with one fault. The first pick chooses its kind, and the second its place.
pub fn inject(function: &str, [kind, place]: [Pick; 2]) -> String {
    let lines = function.lines().collect_vec();
    let kinds = [swap_word, increment, increment, drop_store, delay_store, hasten_free];
    let edits = kinds.map(|edit| {
        let edits = lines.windows(2).map(|pair| edit(pair[0], pair[1])).enumerate();
        edits.flat_map(|(at, edits)| edits.into_iter().map(move |edit| (at, edit))).collect_vec()
    });
    let possible = edits.into_iter().filter(|edits| !edits.is_empty()).collect_vec();
    if possible.is_empty() {
        return function.to_owned();
    }
    let (at, edit) = place.of(kind.of::<Vec<_>>(&possible));
    [&lines[..*at], &[edit], &lines[at + 2..]].concat().join("\n") + "\n"
}

// Each kind of fault gives the texts that could replace a line and the next.

fn swap_word(line: &str, next: &str) -> Vec<String> {
    let swaps = SWAPS.iter().filter(|(old, _)| line.contains(old));
    swaps.map(|(old, new)| format!("{}\n{next}", line.replacen(old, new, 1))).collect()
}

fn increment(line: &str, next: &str) -> Vec<String> {
    let is_index = line.contains("arith.constant") && line.ends_with(": index");
    let has_numbers = is_index || NUMBERED.iter().any(|op| line.contains(op));
    let end = if has_numbers { line.find(" : memref").unwrap_or(line.len()) } else { 0 };
    let starts = line[..end].match_indices([' ', '[', '(']).map(|(at, _)| at + 1);
    let edit = |start: usize| {
        let (head, tail) = line.split_at(start);
        let (digits, tail) = tail.split_at(tail.find(|c: char| !c.is_ascii_digit())?);
        Some(format!("{head}{}{tail}\n{next}", digits.parse::<u32>().ok()? + 1))
    };
    starts.filter_map(edit).collect()
}

fn drop_store(line: &str, next: &str) -> Vec<String> {
    let is_free = line.trim_start().starts_with("memref.dealloc ");
    let has_effect = line.contains(".store ") || line.contains("memref.copy ") || is_free;
    Vec::from_iter(has_effect.then(|| next.to_owned()))
}

fn hasten_free(line: &str, next: &str) -> Vec<String> {
    let copy = line.trim_start().strip_prefix("memref.copy ").and_then(|rest| {
        let (operands, types) = rest.split_once(" : ")?;
        Some((operands.split_once(',')?.0, types.split_once(" to ")?.0))
    });
    Vec::from_iter(
        copy.map(|(source, ty)| format!("{line}\nmemref.dealloc {source} : {ty}\n{next}")),
    )
}

fn delay_store(line: &str, next: &str) -> Vec<String> {
    let is_access = next.contains(".load ") || next.contains(".store ");
    Vec::from_iter((line.contains(".store ") && is_access).then(|| format!("{next}\n{line}")))
}
