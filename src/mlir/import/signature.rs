//! A function's types and argument names as its author wrote them.

use crate::{
    ir::Name,
    mlir::api::{self, Operation, Position, prelude::*},
};
use itertools::Itertools;
use memchr::memchr_iter;
use parking_lot::Mutex;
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

/// The types of the arguments and of the results.
pub fn types(function: Operation) -> Option<[Vec<api::Type>; 2]> {
    function.inherent("function_type")?.as_type()?.signature()
}

/// The positions of the arguments that are marked to overlap no other.
pub fn unaliased(function: Operation) -> impl Iterator<Item = usize> {
    let arguments = function.inherent("arg_attrs").and_then(api::Attribute::elements);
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
