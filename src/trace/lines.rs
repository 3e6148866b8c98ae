//! The lines of a log, without what terminals, editors and web pages do to them. MLIR itself prints
//! such bytes only as escapes in a string.

use crate::{files::decoded, limits::MAX_FILE_BYTES};
use anstream::adapter::strip_bytes;
use itertools::Itertools;
use memchr::memmem;
use std::{
    io::{self, BufRead, BufReader, Read},
    iter,
};

/// Starts a terminal's code for a color.
const ESCAPE: u8 = 0x1b;
const NO_BREAK_SPACE: &str = "\u{a0}";

/// Each ends in `\n`, unless the log stops inside it.
pub fn lines(input: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut input = BufReader::new(decoded(input));
    let next = move || {
        let mut text = Vec::new();
        let read = input.by_ref().take(MAX_FILE_BYTES).read_until(b'\n', &mut text);
        read.map(|bytes| (bytes > 0).then(|| at_returns(plain(text)))).transpose()
    };
    iter::from_fn(next).flatten_ok()
}

fn plain(mut text: Vec<u8>) -> Vec<u8> {
    if text.contains(&ESCAPE) {
        text = strip_bytes(&text).into_vec();
    }
    if memmem::find(&text, NO_BREAK_SPACE.as_bytes()).is_some()
        && let Ok(valid) = str::from_utf8(&text)
    {
        text = valid.replace(NO_BREAK_SPACE, " ").into();
    }
    text
}

/// A carriage return ends a line too, unless only a line feed is left.
fn at_returns(mut text: Vec<u8>) -> Vec<Vec<u8>> {
    let end = if text.ends_with(b"\n") { text.trim_ascii_end().len() } else { text.len() };
    if !text[..end].contains(&b'\r') {
        return vec![text];
    }
    text[..end].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    text.split_inclusive(|&byte| byte == b'\n').map(Vec::from).collect()
}
