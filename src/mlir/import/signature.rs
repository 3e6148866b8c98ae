//! A function's types and argument names as its author wrote them.

use crate::{
    ir::Name,
    limits::with_stack,
    mlir::api::{self, Operation, Position, prelude::*},
};
use itertools::Itertools;
use memchr::memchr_iter;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use std::{fs, sync::Arc, time::SystemTime};

pub fn names(entry: api::Block) -> Vec<Name> {
    let place = entry.arguments().find_map(|argument| argument.location().position());
    let source = place.and_then(|place| Source::read(&place.file));
    let name = |(position, argument): (usize, api::Value)| -> Name {
        let location = argument.location();
        let given = || location.given_name().map(|name| format!("%{}", name.trim_matches('%')));
        let name = location.position().and_then(|at| source.as_ref()?.name_at(at)).or_else(given);
        name.unwrap_or_else(|| format!("%arg{position}")).into()
    };
    entry.arguments().enumerate().map(name).collect()
}

/// Whether an op of any dialect is shaped like a function: it has a name and a signature, and its
/// body, if it has one, runs from the arguments to a return.
pub fn is_function(op: Operation) -> bool {
    let signature = types(op).filter(|_| op.regions().len() == 1 && op.symbol().is_some());
    let Some([arguments, results]) = signature else { return false };
    // A kernel also has its workgroup and private memory as arguments of its block.
    let is_known = op.is("func.func") || super::is_kernel(op);
    let Some(entry) = op.region(0).entry().filter(|_| !is_known) else { return true };
    let ends_well = |block: api::Block| {
        let fits = |last: Operation| last.operands().map(api::Value::ty).eq(results.clone());
        block.operations().last().is_some_and(|last| !is_return(last) || fits(last))
    };
    op.operands().len() + op.results().len() == 0
        && entry.arguments().map(api::Value::ty).eq(arguments)
        && op.region(0).blocks().all(ends_well)
        && is_in_order(op.region(0), &mut FxHashSet::default())
}

/// Whether this is the `return` of the dialect of the function round it.
pub fn is_return(op: Operation) -> bool {
    let is_in = |dialect| op.parent().is_some_and(|parent| parent.name().starts_with(dialect));
    op.name().strip_suffix("return").is_some_and(|dialect| dialect.ends_with('.') && is_in(dialect))
        && op.results().len() + op.regions().len() + op.successors().len() == 0
}

/// The one block of an unregistered op may be a graph, in which a use precedes its definition.
fn is_in_order<'a>(region: api::Region<'a>, used: &mut FxHashSet<api::Value<'a>>) -> bool {
    let is_graph = region.blocks().nth(1).is_none();
    region.blocks().flat_map(api::Block::operations).all(|op| {
        used.extend(op.operands());
        op.regions().all(|inner| with_stack(|| is_in_order(inner, used)))
            && !(is_graph && op.results().any(|result| used.contains(&result)))
    })
}

/// The types of the arguments and of the results.
pub fn types(function: Operation) -> Option<[Vec<api::Type>; 2]> {
    let ty = function.attribute("function_type")?.as_type()?;
    ty.signature().or_else(|| ty.llvm_signature())
}

/// The positions of the arguments that are marked to overlap no other.
pub fn unaliased(function: Operation) -> impl Iterator<Item = usize> {
    let arguments = function.attribute("arg_attrs").and_then(api::Attribute::elements);
    arguments.into_iter().flatten().positions(|marks| marks.entry("llvm.noalias").is_some())
}

/// A file with the offset of each line.
struct Source {
    file: String,
    modified: SystemTime,
    text: Vec<u8>,
    lines: Vec<usize>,
}

impl Source {
    /// Every function of a module, after every pass, asks for the same few files.
    fn read(file: &str) -> Option<Arc<Source>> {
        const KEPT: usize = 4;
        static RECENT: Mutex<Vec<Arc<Source>>> = Mutex::new(Vec::new());
        // A pipe cannot be read a second time.
        let modified = fs::metadata(file).ok().filter(fs::Metadata::is_file)?.modified().ok()?;
        let mut recent = RECENT.lock();
        if let Some(known) = recent.iter().find(|it| it.file == file && it.modified == modified) {
            return Some(known.clone());
        }
        let text = fs::read(file).ok()?;
        let lines = [0].into_iter().chain(memchr_iter(b'\n', &text).map(|at| at + 1)).collect();
        recent.truncate(KEPT - 1);
        recent.insert(0, Arc::new(Source { file: file.into(), modified, text, lines }));
        recent.first().cloned()
    }

    /// The name of the value that is written at a place. MLIR's parser keeps only the place.
    fn name_at(&self, Position { file, line, column }: Position) -> Option<String> {
        (file == self.file).then_some(())?;
        let start = self.lines.get(line.checked_sub(1)?)?.checked_add(column.checked_sub(1)?)?;
        let name = self.text.get(start..)?.strip_prefix(b"%")?.iter();
        let name = name.take_while(|byte| byte.is_ascii_alphanumeric() || b"$._-".contains(byte));
        Some(['%'].into_iter().chain(name.map(|byte| char::from(*byte))).collect())
    }
}
