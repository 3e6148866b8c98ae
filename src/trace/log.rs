//! Cuts a log or a folder into dumps. Their text goes to a temporary file, so that only a few
//! numbers for each stay in memory.

use super::{
    body::Body,
    header::{Header, Moment},
};
use crate::{error::Error, files::decoded, limits::MAX_FILE_BYTES, mlir::Anchor};
use anstream::adapter::strip_bytes;
use indexmap::IndexSet;
use itertools::Itertools;
use memchr::memmem;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    ops::Range,
    os::unix::fs::FileExt,
    path::Path,
    rc::Rc,
};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_128;

/// What LLVM prints when a program crashes.
const CRASH: &[u8] = b"PLEASE submit a bug report";
/// Starts a terminal's code for a color. MLIR never prints it as a part of the IR.
const ESCAPE: u8 = 0x1b;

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
        let mut text = vec![0; (dump.bytes.end - dump.bytes.start) as usize];
        self.spool.read_exact_at(&mut text, dump.bytes.start).map(|()| text)
    }

    fn new(name: &str) -> io::Result<Log> {
        let (dumps, cut, crashed, subjects) = Default::default();
        Ok(Log { name: name.into(), dumps, cut, crashed, subjects, spool: tempfile::tempfile()? })
    }

    fn read(&mut self, file: &str, input: impl Read) -> io::Result<()> {
        let (file, mut input) = (Rc::from(file), BufReader::new(decoded(input)));
        let (mut line, mut open) = (Vec::new(), None);
        for number in 1.. {
            line.clear();
            let is_end = input.by_ref().take(MAX_FILE_BYTES).read_until(b'\n', &mut line)? == 0;
            if line.contains(&ESCAPE) {
                line = strip_bytes(&line).into_vec();
            }
            let header = Header::parse(&line);
            if (is_end || header.is_some())
                && let Some((header, start, body)) = open.take()
            {
                self.add(header, &file, start, body)?;
            }
            if is_end {
                break;
            } else if let Some(header) = header {
                open = Some((header, number, Body::default()));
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
        Ok(())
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
        self.dumps.push(Dump { moment, subject, file, line, digest, bytes });
        Ok(())
    }
}

impl Dump {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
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
