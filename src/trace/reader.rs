//! Parses dumps. A context never frees what it has seen, so a new one is taken from time to time.

use super::log::{Dump, Log};
use crate::{
    error::Error,
    files::too_deep,
    mlir::{Context, Owned, Rejection, Symbol},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

/// The text that one context gets, beside the dumps that stay in it from pass to pass.
const BYTES_PER_CONTEXT: usize = 2 << 20;

pub struct Reader<'a> {
    log: &'a Log,
    color: bool,
    bytes: usize,
    /// The last dumps, by digest, and `None` for one that cannot be read. A pass mostly starts from
    /// what the last one left.
    kept: FxHashMap<u128, Option<Owned>>,
    /// Last, because fields are dropped in order.
    pub context: Context,
}

impl<'a> Reader<'a> {
    pub fn new(log: &'a Log, color: bool) -> Self {
        let context = Context::new(color);
        // To quote a line of the log, a diagnostic would load all of it.
        context.add_file(&log.name, b"");
        Reader { log, color, bytes: 0, kept: FxHashMap::default(), context }
    }

    /// Reads the two dumps of a pass, and those of the `others` that it can. It lets go of the rest.
    pub fn hold(&mut self, pair: [&Dump; 2], others: &[&Dump]) -> Result<(), Error> {
        let room = BYTES_PER_CONTEXT + 2 * others.iter().map(|dump| dump.size()).sum::<usize>();
        if self.bytes > room && pair.iter().any(|dump| self.get(dump).is_none()) {
            *self = Reader::new(self.log, self.color);
        }
        let wanted = FxHashSet::from_iter(pair.iter().chain(others).map(|dump| dump.digest));
        self.kept.retain(|digest, _| wanted.contains(digest));
        for dump in pair {
            if self.get(dump).is_none() {
                let module = self.parse(dump)?;
                self.kept.insert(dump.digest, Some(module));
            }
        }
        for dump in others {
            if !self.kept.contains_key(&dump.digest) {
                let module = self.parse(dump).ok();
                self.kept.insert(dump.digest, module);
            }
        }
        Ok(())
    }

    pub fn get(&self, dump: &Dump) -> Option<&Owned> {
        self.kept.get(&dump.digest)?.as_ref()
    }

    /// The [members](Symbol::members) of those of the dumps that it holds.
    pub fn members<'d>(
        &self,
        dumps: impl Iterator<Item = &'d Dump>,
    ) -> impl Iterator<Item = Symbol<'_>> {
        dumps.filter_map(|dump| self.get(dump)).flat_map(|module| module.symbol().members())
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
