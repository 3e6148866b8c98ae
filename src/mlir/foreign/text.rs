//! What is found and changed in MLIR's text before it is parsed. No change moves a line or a column.

use crate::mlir::api::Position;
use memchr::{memchr, memchr2_iter, memmem};
use std::borrow::Cow;

/// The name that `text` starts with, up to a dot if `dots` is false.
pub fn identifier(text: &[u8], dots: bool) -> &str {
    let belongs =
        |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte) || dots && **byte == b'.';
    str::from_utf8(&text[..text.iter().take_while(belongs).count()]).expect("it is ASCII")
}

/// The dialect of each attribute and type.
pub fn dialects(text: &[u8]) -> impl Iterator<Item = &str> {
    memchr2_iter(b'#', b'!', text).filter_map(|at| {
        let name = identifier(&text[at + 1..], false);
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        (starts_well && matches!(text.get(at + 1 + name.len()), Some(b'.' | b'<'))).then_some(name)
    })
}

/// Whether some op of this name is in the generic form. In a report's files it may be unread.
pub fn is_generic(text: &[u8], op: &str) -> bool {
    let spellings = [op, &op.replacen('.', "$", 1)].map(|name| format!("\"{name}\"("));
    spellings.iter().any(|spelling| memmem::find(text, spelling.as_bytes()).is_some())
}

/// Makes unread each upstream op in the generic form that has properties.
pub fn unread_ops(text: &[u8], is_upstream: impl Fn(&str) -> bool) -> Cow<'_, [u8]> {
    let mut changed = Cow::from(text);
    for properties in memmem::find_iter(text, b"<{") {
        let start = memchr::memrchr(b'\n', &text[..properties]).map_or(0, |end| end + 1);
        if let Some((at, name)) = generic_op(&text[start..properties])
            && let Some((dialect, _)) = name.split_once('.')
            && dialect != "builtin"
            && is_upstream(dialect)
        {
            changed.to_mut()[start + at + dialect.len()] = b'$';
        }
    }
    changed
}

/// Makes unknown the attribute or type of an upstream dialect in which the parser stopped, wherever
/// it stands, or all of its `kin`. It must belong to an op in the generic form, or to an alias.
pub fn unread_attribute(
    text: &[u8],
    error: &Position,
    kin: bool,
    is_upstream: impl Fn(&str) -> bool,
) -> Option<Vec<u8>> {
    let line = text.split(|&byte| byte == b'\n').nth(error.line.checked_sub(1)?)?;
    let is_alias = line.starts_with(b"#") || line.starts_with(b"!");
    let ends_generic_op = line.trim_ascii_start().starts_with(b"})");
    (generic_op(line).is_some()
        || ends_generic_op
        || is_alias && is_generic(text, "builtin.module"))
    .then_some(())?;
    let marks = memchr2_iter(b'#', b'!', &line[..error.column.min(line.len())]);
    let (spelling, dot) = marks.rev().find_map(|at| {
        let (rest, name) = (&line[at..], identifier(&line[at + 1..], true));
        let (dialect, _) = name.split_once('.')?;
        (is_upstream(dialect) && rest.get(name.len() + 1) == Some(&b'<')).then_some(())?;
        Some((&rest[..=if kin { name.len() + 1 } else { memchr(b'>', rest)? }], dialect.len() + 1))
    })?;
    let mut changed = text.to_vec();
    memmem::find_iter(text, spelling).for_each(|at| changed[at + dot] = b'$');
    Some(changed)
}

/// The column and the name of the op that starts a line in the generic form.
fn generic_op(line: &[u8]) -> Option<(usize, &str)> {
    let at = memchr(b'"', line)? + 1;
    let (results, name) = (line[..at - 1].trim_ascii(), identifier(&line[at..], true));
    let is_first = results.is_empty() || results.starts_with(b"%") && results.ends_with(b"=");
    (is_first && line[at + name.len()..].starts_with(b"\"(")).then_some((at, name))
}
