//! Cuts a log or a folder into dumps. Their text goes to a temporary file, so that only a few
//! numbers for each stay in memory.

use super::{
    body::Body,
    header::{Header, Moment},
    lines::lines,
};
use crate::{error::Error, mlir::Anchor};
use indexmap::IndexSet;
use itertools::Itertools;
use memchr::{memchr_iter, memmem};
use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    os::unix::fs::FileExt,
    path::Path,
    rc::Rc,
};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_128;

/// What LLVM prints when a program crashes.
const CRASH: &[u8] = b"PLEASE submit a bug report";
/// What MLIR prints for a constant under `--mlir-elide-elementsattrs-if-larger`.
pub const ELIDED: &str = "__elided__";

pub struct Log {
    pub name: String,
    pub dumps: Vec<Dump>,
    /// The first dump that is incomplete, as `file:line`. Nothing after it is read.
    pub cut: Option<String>,
    pub crashed: bool,
    subjects: IndexSet<Rc<Subject>>,
    spool: File,
}

pub struct Dump {
    pub moment: Moment,
    pub subject: Rc<Subject>,
    pub file: Rc<str>,
    /// That of its header.
    pub line: u32,
    pub digest: u128,
    /// Whether it may name a symbol other than its own.
    pub has_references: bool,
    pub has_elided: bool,
    bytes: Range<u64>,
}

/// A pass on an op.
#[derive(PartialEq, Eq, Hash)]
pub struct Subject {
    pub pass: String,
    pub with_options: Option<String>,
    pub anchor: Anchor,
    /// Whether the dump shows all the IR round that op.
    pub has_module_scope: bool,
}

impl Subject {
    /// Whether the dump shows an op without its module.
    pub fn is_fragment(&self) -> bool {
        !self.has_module_scope && !self.anchor.is_module()
    }
}

impl Log {
    pub fn of_stream(name: &str, input: impl Read) -> io::Result<Log> {
        let mut log = Log::new(name)?;
        log.read(name, input)?;
        Ok(log)
    }

    /// Reads what `--mlir-print-ir-tree-dir` wrote.
    pub fn of_folder(folder: &Path) -> Result<Log, Error> {
        let mut log = Log::new(&folder.display().to_string()).map_err(Error::reading(folder))?;
        let entries = WalkDir::new(folder).into_iter().try_collect::<_, Vec<_>, _>();
        let entries = entries.map_err(io::Error::from).map_err(Error::reading(folder))?;
        let files =
            entries.iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.path());
        let dumps = files.filter(|path| path.extension().is_some_and(|it| it == "mlir"));
        for path in dumps.sorted_by_cached_key(|path| turn(path)) {
            let read =
                File::open(path).and_then(|file| log.read(&path.display().to_string(), file));
            read.map_err(Error::reading(path))?;
        }
        Ok(log)
    }

    pub fn text(&self, dump: &Dump) -> io::Result<Vec<u8>> {
        let mut text = vec![0; dump.size()];
        self.spool.read_exact_at(&mut text, dump.bytes.start).map(|()| text)
    }

    fn new(name: &str) -> io::Result<Log> {
        let (dumps, cut, crashed, subjects) = Default::default();
        Ok(Log { name: name.into(), dumps, cut, crashed, subjects, spool: tempfile::tempfile()? })
    }

    fn read(&mut self, file: &str, input: impl Read) -> io::Result<()> {
        let (file, mut open) = (Rc::from(file), None);
        for (number, line) in (1..).zip(lines(input)) {
            let line = line?;
            if let Some(header) = Header::parse(&line) {
                if let Some((header, start, body)) = open.replace((header, number, Body::default()))
                {
                    self.add(header, &file, start, body)?;
                }
            } else if !open
                .as_mut()
                .is_some_and(|(header, _, body)| body.take(header.without_margin(&line)))
            {
                self.crashed |= memmem::find(&line, CRASH).is_some();
                if !line.ends_with(b"\n") && line.starts_with(b"// --") {
                    self.cut.get_or_insert(format!("{file}:{number}"));
                }
            }
        }
        open.map_or(Ok(()), |(header, start, body)| self.add(header, &file, start, body))
    }

    fn add(&mut self, header: Header, file: &Rc<str>, line: u32, body: Body) -> io::Result<()> {
        if self.cut.is_some() || !body.is_complete() {
            self.cut.get_or_insert(format!("{file}:{line}"));
            return Ok(());
        }
        let Header { moment, pass, with_options, anchor, .. } = header;
        let has_module_scope = anchor.is_some();
        let anchor = anchor.unwrap_or_else(|| body.top());
        let subject = Subject { pass, with_options, anchor, has_module_scope };
        let (at, _) = self.subjects.insert_full(Rc::new(subject));
        let text = body.text.trim_ascii_end();
        let digest = xxh3_128(text);
        let bytes = match self.dumps.last() {
            // Most dumps repeat the one before.
            Some(last) if last.digest == digest => last.bytes.clone(),
            last => {
                let start = last.map_or(0, |last| last.bytes.end);
                self.spool.write_all_at(text, start)?;
                start..start + text.len() as u64
            }
        };
        let (subject, file) = (self.subjects[at].clone(), file.clone());
        // Only the custom form spells the op's own name with an `@`.
        let own_names = usize::from(!text.starts_with(b"\"") && subject.anchor.symbol.is_some());
        let has_references = memchr_iter(b'@', text).nth(own_names).is_some();
        let has_elided = memmem::find(text, ELIDED.as_bytes()).is_some();
        self.dumps.push(Dump {
            moment,
            subject,
            file,
            line,
            digest,
            has_references,
            has_elided,
            bytes,
        });
        Ok(())
    }
}

impl Dump {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    pub fn size(&self) -> usize {
        (self.bytes.end - self.bytes.start) as usize
    }
}

/// When a file of a folder was written. Each op has a folder inside that of its parent, and the
/// name `2_5_cse.mlir` counts the dumps so far of the parent and of the op.
fn turn(path: &Path) -> Vec<(&Path, u64)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let counts = name.split('_').map_while(|count| count.parse().ok()).collect_vec();
    let mut levels = path.ancestors().skip(1).zip(counts.into_iter().rev()).collect_vec();
    levels.reverse();
    levels
}
