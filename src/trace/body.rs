//! The text of one dump. Nothing marks its end, and diagnostics or the output may follow it.

use crate::{limits::MAX_FILE_BYTES, mlir::Anchor};

/// The parts of a dump, in the order in which MLIR prints them.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Aliases,
    Op,
    /// The aliases of locations follow the op at once.
    Locations,
    Gap,
    Resources,
    End,
}

#[derive(Default)]
pub struct Body {
    pub text: Vec<u8>,
    part: Part,
    /// The first and the last line of the op.
    outline: String,
}

impl Body {
    /// Adds the next line, unless it is no part of the dump.
    pub fn take(&mut self, line: &[u8]) -> bool {
        let trimmed = line.trim_ascii_end();
        let is_alias = matches!(trimmed.first(), Some(b'#' | b'!'));
        let opens = trimmed.ends_with(b"{");
        // A line that lacks its end may have been cut anywhere.
        let is_whole = line.ends_with(b"\n") || matches!(trimmed.last(), Some(b'}' | b')'));
        let next = match self.part {
            _ if self.text.len() as u64 > MAX_FILE_BYTES => return false,
            Part::Aliases if is_alias || trimmed.is_empty() => Part::Aliases,
            Part::Aliases if opens || !is_whole => Part::Op,
            Part::Aliases => Part::Locations,
            Part::Op if trimmed.starts_with(b"}") && !opens && is_whole => Part::Locations,
            Part::Op => Part::Op,
            Part::Locations if is_alias => Part::Locations,
            Part::Locations | Part::Gap if trimmed.is_empty() => Part::Gap,
            Part::Locations | Part::Gap if trimmed == b"{-#" => Part::Resources,
            Part::Resources if trimmed == b"#-}" => Part::End,
            Part::Resources => Part::Resources,
            Part::Locations | Part::Gap | Part::End => {
                self.part = Part::End;
                return false;
            }
        };
        if next != self.part && matches!(next, Part::Op | Part::Locations) {
            self.outline += &String::from_utf8_lossy(line);
        }
        self.part = next;
        self.text.extend(trimmed);
        self.text.push(b'\n');
        true
    }

    pub fn is_complete(&self) -> bool {
        matches!(self.part, Part::Locations | Part::Gap | Part::End)
    }

    /// The op that was printed.
    pub fn top(&self) -> Anchor {
        let until =
            |text: &str, ends: &[char]| text.split(ends).next().unwrap_or_default().to_owned();
        let Some(generic) = self.outline.strip_prefix('"') else {
            let op = until(&self.outline, &[' ', '\n']);
            let head = until(&self.outline, &['{', '\n']);
            let symbol = head.split_once(" @").map(|(_, rest)| until(rest, &['(', ' ']));
            return Anchor {
                op: if op.contains('.') { op } else { format!("builtin.{op}") },
                symbol,
            };
        };
        let symbol = generic.split_once("sym_name = \"").map(|(_, rest)| until(rest, &['"']));
        Anchor { op: until(generic, &['"']), symbol }
    }
}
