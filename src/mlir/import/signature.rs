//! A function's types and argument names as its author wrote them.

use crate::{
    ir::{Name, Signature},
    mlir::api::{self, Operation, Position},
};
use std::{fs, sync::Mutex, time::SystemTime};

pub fn of(function: Operation, entry: api::Block) -> Signature {
    let name = |(position, argument): (usize, api::Value)| -> Name {
        let location = argument.location();
        let given = || location.name().map(|name| format!("%{}", name.text().trim_matches('%')));
        let name = location.position().and_then(written_at).or_else(given);
        name.unwrap_or_else(|| format!("%arg{position}")).into()
    };
    Signature {
        argument_names: entry.arguments().enumerate().map(name).collect(),
        argument_types: entry.arguments().map(|value| value.ty().to_string().into()).collect(),
        result_types: result_types(function).map(|ty| ty.to_string().into()).collect(),
    }
}

pub fn result_types(function: Operation) -> impl Iterator<Item = api::Type> {
    let ty = function.inherent("function_type").and_then(api::Attribute::as_type);
    ty.into_iter().flat_map(api::Type::results)
}

/// A file with the offset of each line.
struct Source {
    version: (String, SystemTime),
    text: Vec<u8>,
    lines: Vec<usize>,
}

/// The name of the value that is written at a place. MLIR's parser keeps only the place.
fn written_at(Position { file, line, column }: Position) -> Option<String> {
    // Every function of a module, after every pass, asks for the same file.
    static LAST: Mutex<Option<Source>> = Mutex::new(None);
    // A pipe cannot be read a second time.
    let modified = fs::metadata(&file).ok().filter(fs::Metadata::is_file)?.modified().ok()?;
    let (version, mut last) = ((file, modified), LAST.lock().ok()?);
    if last.as_ref().is_none_or(|source| source.version != version) {
        let text = fs::read(&version.0).ok()?;
        let breaks = text.iter().enumerate().filter(|(_, byte)| **byte == b'\n');
        let lines = [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect();
        *last = Some(Source { version, text, lines });
    }
    let source = last.as_ref()?;
    let start = source.lines.get(line.checked_sub(1)?)?.checked_add(column.checked_sub(1)?)?;
    let name = source.text.get(start..)?.strip_prefix(b"%")?.iter();
    let name = name.take_while(|byte| byte.is_ascii_alphanumeric() || b"$._-".contains(byte));
    Some(['%'].into_iter().chain(name.map(|byte| char::from(*byte))).collect())
}
