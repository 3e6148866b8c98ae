//! Parses dumps. A context never frees what it has seen, so a new one is taken from time to time.

use super::log::{Dump, Log};
use crate::{
    error::Error,
    files::too_deep,
    mlir::{Context, Owned, Rejection},
};
use std::path::Path;

/// The text that one context gets, unless a single pair of dumps is longer.
const BYTES_PER_CONTEXT: usize = 2 << 20;

pub struct Reader<'a> {
    log: &'a Log,
    color: bool,
    bytes: usize,
    /// The last dumps, by digest. A pass mostly starts from what the last one left.
    kept: Vec<(u128, Owned)>,
    /// Last, because fields are dropped in order.
    context: Context,
}

impl<'a> Reader<'a> {
    pub fn new(log: &'a Log, color: bool) -> Self {
        let context = Context::new(color);
        // To quote a line of the log, a diagnostic would load all of it.
        context.add_file(&log.name, b"");
        Reader { log, color, bytes: 0, kept: Vec::new(), context }
    }

    /// The modules of two dumps, and their context.
    pub fn read(&mut self, dumps: [&Dump; 2]) -> Result<([&Owned; 2], &Context), Error> {
        if self.bytes > BYTES_PER_CONTEXT && dumps.iter().any(|dump| self.find(dump).is_none()) {
            *self = Reader::new(self.log, self.color);
        }
        self.kept.retain(|(digest, _)| dumps.iter().any(|dump| dump.digest == *digest));
        for dump in dumps {
            if self.find(dump).is_none() {
                let module = self.parse(dump)?;
                self.kept.push((dump.digest, module));
            }
        }
        Ok((dumps.map(|dump| self.find(dump).expect("it was just read")), &self.context))
    }

    fn find(&self, dump: &Dump) -> Option<&Owned> {
        self.kept.iter().find(|(digest, _)| *digest == dump.digest).map(|(_, module)| module)
    }

    fn parse(&mut self, dump: &Dump) -> Result<Owned, Error> {
        let text = self.log.text(dump).map_err(Error::reading(Path::new(&self.log.name)))?;
        too_deep(&dump.file, &text, dump.line as usize).map_or(Ok(()), Err)?;
        self.bytes += text.len();
        let module =
            self.context.parse_part(&dump.file, &text, dump.line, dump.subject.is_fragment());
        let mut module = module.map_err(|rejection| unreadable(dump, &text, rejection))?;
        self.context.share_constants(&mut module);
        Ok(module)
    }
}

fn unreadable(dump: &Dump, text: &[u8], Rejection { message, at, .. }: Rejection) -> Error {
    let place =
        at.map_or_else(|| dump.place(), |at| format!("{}:{}:{}", at.file, at.line, at.column));
    let is_generic = text.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"\""));
    let advice = if is_generic { "" } else { "; run the compiler with --mlir-print-op-generic" };
    let pass = &dump.subject.pass;
    Error::Unusable(format!("{place}: cannot read a dump of pass '{pass}': {message}{advice}"))
}
