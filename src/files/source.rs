//! Reads files of MLIR.

use crate::{
    error::Error,
    limits::{MAX_BRACKETS, MAX_FILE_BYTES},
    mlir::{Context, Owned},
    printable::printable,
};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

/// A file of MLIR in the custom form, the generic form or bytecode.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) contents: Vec<u8>,
}

impl Source {
    /// Diagnostics call the file `name`.
    pub fn new(name: impl Into<String>, contents: impl Into<Vec<u8>>) -> Source {
        Source { name: name.into(), contents: contents.into() }
    }

    /// Reads a file, or standard input if `path` is `-`.
    pub fn read(path: &Path) -> Result<Source, Error> {
        let (name, contents) = match path.to_str() {
            Some("-") => ("<stdin>".into(), decode(io::stdin())),
            _ => (path.display().to_string(), read_file(path)),
        };
        Ok(Source { name, contents: contents.map_err(Error::reading(path))? })
    }

    /// Like [`parse_any`](Self::parse_any), for a job that must keep each op as it is.
    pub(crate) fn parse(&self, context: &Context) -> Result<Owned, Error> {
        let module = self.parse_any(context)?;
        match module.unread_op() {
            Some(op) => {
                Err(Error::Unusable(format!("{}: '{op}' does not verify in MLIR 22", self.name)))
            }
            None => Ok(module),
        }
    }

    /// The whole file as one module. It must hold something.
    pub(crate) fn parse_any(&self, context: &Context) -> Result<Owned, Error> {
        self.admit(context)?;
        let module = context.parse(&self.name, &self.contents).map_err(Error::Invalid)?;
        if module.is_made_up() {
            return Err(Error::Unusable(format!("{} is empty", self.name)));
        }
        Ok(module)
    }

    /// Modules that can be compared with those of other files. With `split`, there is one for each
    /// part between `// -----` lines.
    pub(super) fn parse_to_compare(
        &self,
        context: &Context,
        split: bool,
    ) -> Result<Vec<Owned>, Error> {
        let mut modules =
            if split { self.parse_chunks(context)? } else { vec![self.parse_any(context)?] };
        modules.iter_mut().for_each(|module| context.share_constants(module));
        Ok(modules)
    }

    fn parse_chunks(&self, context: &Context) -> Result<Vec<Owned>, Error> {
        self.admit(context)?;
        let parse = |chunk: &[u8]| context.parse(&self.name, chunk).map_err(Error::Invalid);
        let (mut modules, mut chunk) = (Vec::new(), Vec::new());
        for (number, line) in self.contents.split_inclusive(|&byte| byte == b'\n').enumerate() {
            if line.trim_ascii() == b"// -----" {
                modules.push(parse(&chunk)?);
                // Blank lines keep the locations true.
                chunk = vec![b'\n'; number + 1];
            } else {
                chunk.extend(line);
            }
        }
        modules.push(parse(&chunk)?);
        Ok(modules)
    }

    /// Makes sure that the parser can take the file, and lets diagnostics quote it.
    fn admit(&self, context: &Context) -> Result<(), Error> {
        if !self.contents.starts_with(BYTECODE_MAGIC) {
            too_deep(&self.name, &self.contents, 0).map_or(Ok(()), Err)?;
            context.add_file(&self.name, &self.contents);
        }
        Ok(())
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    decode(file)
}

/// Takes off a byte-order mark, and turns UTF-16 into UTF-8.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

fn decode(input: impl Read) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    check_size(decoded(input).take(MAX_FILE_BYTES + 1).read_to_end(&mut contents)? as u64)?;
    Ok(contents)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 30;
        return Err(io::Error::other(format!("it is larger than the limit of {limit} GiB")));
    }
    Ok(())
}

/// The error for text that would overflow the parser's stack. It follows `lines` others in its file.
pub fn too_deep(name: &str, text: &[u8], lines: usize) -> Option<Error> {
    let (name, line) = (printable(name), lines + line_too_deep(text)?);
    Some(Error::Invalid(format!(
        "{name}:{line}: error: brackets nest deeper than the limit of {MAX_BRACKETS}"
    )))
}

/// The line at which more than [`MAX_BRACKETS`] are open, outside strings and comments.
fn line_too_deep(text: &[u8]) -> Option<usize> {
    let mut depth = 0usize;
    let passes_limit = |line: &[u8]| {
        let (mut bytes, mut in_string) = (line.iter().peekable(), false);
        while let Some(byte) = bytes.next() {
            match (byte, in_string) {
                (b'"', _) => in_string = !in_string,
                (b'\\', true) => _ = bytes.next(),
                (b'/', false) if bytes.peek() == Some(&&b'/') => break,
                (b'{' | b'(' | b'[', false) if depth == MAX_BRACKETS => return true,
                (b'{' | b'(' | b'[', false) => depth += 1,
                (b'}' | b')' | b']', false) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        false
    };
    text.split(|&byte| byte == b'\n').position(passes_limit).map(|index| index + 1)
}
