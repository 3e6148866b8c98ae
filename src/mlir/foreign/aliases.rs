//! MLIR leaves the text of an opaque attribute as it is, with its aliases. But `#map` may stand for
//! another map in each file, so they are replaced here by what they stand for.

use super::text::identifier;
use crate::mlir::{api::bytes, context::bytes_ref};
use memchr::memchr2_iter;
use mlir_sys::MlirStringRef;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, ffi::c_void};
use xxhash_rust::xxh3::xxh3_128;

/// A longer definition is known by its digest, since each alias may double the length of the next.
const MAX_LENGTH: usize = 1 << 12;

thread_local! {
    /// Those of the file that this thread is parsing, with their `#` or `!`.
    static ALIASES: RefCell<Aliases> = RefCell::default();
}

type Aliases = FxHashMap<Vec<u8>, Vec<u8>>;

/// Runs `parse` with the aliases that `text` defines.
pub fn of<T>(text: &[u8], parse: impl FnOnce() -> T) -> T {
    let mut aliases = Aliases::default();
    for at in memchr2_iter(b'#', b'!', text) {
        let (name, rest) = text[at..].split_at(1 + identifier(&text[at + 1..], true).len());
        if let Some(rest) = rest.trim_ascii_start().strip_prefix(b"=").map(<[u8]>::trim_ascii_start)
            && starts_line(&text[..at])
            && !rest.starts_with(b"loc(")
        {
            let mut meaning = expand(definition(rest), &aliases);
            if meaning.len() > MAX_LENGTH {
                meaning = format!("\"digest {:x}\"", xxh3_128(&meaning)).into();
            }
            aliases.insert(name.into(), meaning);
        }
    }
    ALIASES.set(aliases);
    let result = parse();
    ALIASES.take();
    result
}

fn starts_line(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&byte| byte != b'\n').all(u8::is_ascii_whitespace)
}

/// The text up to the first end of a line outside brackets.
fn definition(text: &[u8]) -> &[u8] {
    let mut depth = 0;
    let end = outside_strings(text).find(|&at| {
        let is_arrow_or_comparison =
            || text[..at].ends_with(b"-") || text[at + 1..].starts_with(b"=");
        match text[at] {
            b'<' | b'>' if is_arrow_or_comparison() => {}
            b'<' | b'[' | b'(' | b'{' => depth += 1,
            b'>' | b']' | b')' | b'}' => depth -= 1,
            _ => {}
        }
        text[at] == b'\n' && depth <= 0
    });
    text[..end.unwrap_or(text.len())].trim_ascii_end()
}

fn expand(text: &[u8], aliases: &Aliases) -> Vec<u8> {
    let (mut expanded, mut done) = (Vec::new(), 0);
    for at in outside_strings(text).filter(|&at| matches!(text[at], b'#' | b'!')) {
        let end = at + 1 + identifier(&text[at + 1..], true).len();
        if let Some(meaning) = aliases.get(&text[at..end]).filter(|_| text.get(end) != Some(&b'<'))
        {
            expanded.extend([&text[done..at], meaning].concat());
            done = end;
        }
    }
    [&expanded, &text[done..]].concat()
}

fn outside_strings(text: &[u8]) -> impl Iterator<Item = usize> {
    let (mut in_string, mut escaped) = (false, false);
    (0..text.len()).filter(move |&at| {
        in_string ^= text[at] == b'"' && !escaped;
        escaped = text[at] == b'\\' && !escaped;
        !in_string
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hecExpandAliases(
    text: MlirStringRef,
    write: unsafe extern "C" fn(MlirStringRef, *mut c_void),
    data: *mut c_void,
) {
    let expanded = ALIASES.with_borrow(|aliases| expand(unsafe { bytes(text) }, aliases));
    unsafe { write(bytes_ref(&expanded), data) }
}
