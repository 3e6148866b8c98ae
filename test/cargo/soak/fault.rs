//! Small faults, each of which leaves a function valid.

use crate::program::Pick;
use itertools::Itertools;
use std::ops::Range;

/// Each word may become the next one of its row.
const SWAPS: &[&[&str]] = &[
    &["arith.muli", "arith.addi", "arith.subi", "arith.addi"],
    &["arith.andi", "arith.ori", "arith.xori", "arith.ori"],
    &["arith.maxsi", "arith.minsi", "arith.minui", "arith.maxui", "arith.maxsi"],
    &["arith.floordivsi", "arith.divsi", "arith.divui"],
    &["arith.remsi", "arith.remui"],
    &["arith.shrsi", "arith.shrui", "arith.shrsi"],
    &["arith.extsi", "arith.extui"],
    &["arith.sitofp", "arith.uitofp"],
    &["arith.index_castui ", "arith.index_cast "],
    &["arith.addf", "arith.subf", "arith.mulf", "arith.divf"],
    &["arith.maximumf", "arith.minimumf"],
    &["math.ceil", "math.floor", "math.trunc"],
    &["math.ctlz", "math.cttz", "math.ctpop"],
    &["index.mul ", "index.add ", "index.sub ", "index.xor "],
    &["index.maxs", "index.maxu"],
    &["complex.add", "complex.sub"],
    &["complex.neg ", "complex.conj "],
    &["complex.re ", "complex.im "],
    &["linalg.mul ", "linalg.add ", "linalg.sub ", "linalg.add "],
    &["tosa.maximum", "tosa.minimum"],
    &["tosa.sub", "tosa.add"],
    &["tosa.bitwise_xor", "tosa.bitwise_or", "tosa.bitwise_and"],
    &["tosa.reduce_min", "tosa.reduce_max"],
    &["tosa.greater ", "tosa.greater_equal "],
    &["llvm.mul ", "llvm.add ", "llvm.sub "],
    &["llvm.and ", "llvm.or "],
    &["llvm.ashr", "llvm.lshr"],
    &["llvm.sext", "llvm.zext"],
    &["llvm.fmul ", "llvm.fadd ", "llvm.fsub "],
    &["<maxsi>", "<minsi>", "<minui>"],
    &["reduction <add>", "reduction <mul>"],
    &[" slt,", " sle,", " ule,", " ult,"],
    &[" sge,", " sgt,", " ugt,"],
    &["cmpi eq,", "cmpi ne,"],
    &[" olt,", " ult,"],
    &["\"slt\"", "\"sle\"", "\"ule\""],
    &[" floordiv ", " ceildiv "],
    &[" >= 0", " == 0"],
    &["constant true", "constant false", "constant true"],
    &["constant 0.000000e+00", "constant -0.000000e+00", "constant 0.000000e+00"],
];

/// The ops in which any number may grow by one.
const GROWING: [&str; 8] = [
    "affine.for",
    "affine.if",
    "affine.apply",
    "affine.min",
    "affine.load",
    "affine.store",
    "arith.constant",
    "llvm.mlir.constant",
];

/// The ops whose first list has positions, any of which may shrink by one.
const POSITIONED: [&str; 6] = [
    "vector.extract",
    "vector.insert",
    "vector.shuffle",
    "llvm.shufflevector",
    "tensor.extract_slice",
    "tensor.insert_slice",
];

/// The ops whose last two operands have one type.
const ORDERED: [&str; 7] = [
    "arith.select",
    "arith.sub",
    "arith.cmp",
    "arith.divf",
    "vector.interleave",
    "vector.from_elements",
    "tensor.from_elements",
];

/// The program with one fault, if it has a place for one. The first pick chooses its kind, and the
/// second its place.
pub fn inject(program: &str, [kind, place]: [Pick; 2]) -> Option<String> {
    let lines = program.lines().collect_vec();
    let kinds = [swap_word, swap_operands, increment, shift, drop_store, delay_store, hasten_free];
    let edits = kinds.map(|edit| {
        let edits = lines.windows(2).map(|pair| edit(pair[0], pair[1])).enumerate();
        edits.flat_map(|(at, edits)| edits.into_iter().map(move |edit| (at, edit))).collect_vec()
    });
    let possible = edits.into_iter().filter(|edits| !edits.is_empty()).collect_vec();
    let (at, edit) = (!possible.is_empty()).then(|| place.of(kind.of::<Vec<_>>(&possible)))?;
    Some([&lines[..*at], &[edit], &lines[at + 2..]].concat().join("\n") + "\n")
}

// Each kind of fault gives the texts that could replace a line and the next.

fn swap_word(line: &str, next: &str) -> Vec<String> {
    // Not each op of a row takes each flag.
    let has_flag = line.contains(" overflow<") || line.contains(" exact ");
    let swaps = SWAPS.iter().flat_map(|row| row.windows(2));
    let swaps = swaps.filter(|swap| !has_flag && line.contains(swap[0]));
    swaps.map(|swap| format!("{}\n{next}", line.replacen(swap[0], swap[1], 1))).collect()
}

fn swap_operands(line: &str, next: &str) -> Vec<String> {
    let swapped = || {
        ORDERED.iter().find(|op| line.contains(*op) && !line.contains('{'))?;
        let (operands, types) = line.split_once(" : ")?;
        let (rest, last) = operands.rsplit_once(", ").filter(|(_, last)| !last.contains(' '))?;
        let (head, other) = rest.rsplit_once(' ').filter(|(_, other)| *other != last)?;
        Some(format!("{head} {last}, {other} : {types}\n{next}"))
    };
    Vec::from_iter(swapped())
}

fn increment(line: &str, next: &str) -> Vec<String> {
    let has_numbers = GROWING.iter().any(|op| line.contains(op));
    let types = if line.contains("constant") { " : " } else { " : memref" };
    let end = if has_numbers { line.find(types).unwrap_or(line.len()) } else { 0 };
    renumbered(line, 0..end, 1).map(|line| format!("{line}\n{next}")).collect()
}

fn shift(line: &str, next: &str) -> Vec<String> {
    let list = line.find('[').zip(line.find(']'));
    let list = list.filter(|_| POSITIONED.iter().any(|op| line.contains(op)));
    let edits = list.into_iter().flat_map(|(start, end)| renumbered(line, start..end, -1));
    edits.map(|line| format!("{line}\n{next}")).collect()
}

/// The line with each natural number in a part of it changed in turn, if it stays one.
fn renumbered(line: &str, part: Range<usize>, by: i32) -> impl Iterator<Item = String> {
    let starts = line.match_indices([' ', '[', '(', '<']).filter(move |(at, _)| part.contains(at));
    starts.filter_map(move |(at, _)| {
        let (head, tail) = line.split_at(at + 1);
        let (digits, tail) = tail.split_at(tail.find(|c: char| !c.is_ascii_digit())?);
        let number = digits.parse::<u32>().ok()?.checked_add_signed(by)?;
        (!tail.starts_with('x')).then(|| format!("{head}{number}{tail}"))
    })
}

fn drop_store(line: &str, next: &str) -> Vec<String> {
    let is_free = line.trim_start().starts_with("memref.dealloc ");
    let has_effect = line.contains("store %") || line.contains("memref.copy ") || is_free;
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
