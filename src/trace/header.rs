//! The line that MLIR prints above a dump.

use crate::mlir::Anchor;
use memchr::memmem;

const START: &str = "// -----// IR Dump ";
const END: &str = "//----- //";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Before,
    After,
    Failed,
}

#[derive(Debug, PartialEq)]
pub struct Header {
    pub moment: Moment,
    /// Its flag without the dashes, or the name of its class if it has none.
    pub pass: String,
    /// Only later versions of MLIR print this.
    pub with_options: Option<String>,
    /// Given if the dump is of the whole module.
    pub anchor: Option<Anchor>,
    /// What stands in front of it, such as the time in the log of a build.
    margin: String,
}

impl Header {
    /// Reads `Class (flag)`, or `Class: flag{options}` as later versions have it.
    pub fn parse(line: &[u8]) -> Option<Header> {
        memmem::find(line, START.as_bytes())?;
        let line = String::from_utf8_lossy(line);
        let (margin, rest) = line.split_once(START)?;
        let (moment, rest) = rest.rsplit_once(END)?.0.trim_end().split_once(' ')?;
        let (rest, anchor) = split_anchor(rest).map_or((rest, None), |(rest, it)| (rest, Some(it)));
        let (class, flag, with_options) = match rest.split_once(": ") {
            Some((class, pass)) => (class, pass.split('{').next()?, Some(pass.into())),
            None => {
                let parts = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
                parts.map_or((rest, "", None), |(class, flag)| (class, flag, None))
            }
        };
        let (moment, class) = match (moment, class.strip_suffix(" Failed")) {
            ("Before", _) => (Moment::Before, class),
            ("After", None) => (Moment::After, class),
            ("After", Some(class)) => (Moment::Failed, class),
            _ => return None,
        };
        let has_flag = !flag.is_empty() && !flag.starts_with("unknown<");
        let pass = if has_flag { flag } else { class }.into();
        let with_options = with_options.filter(|_| has_flag);
        Some(Header { moment, pass, with_options, anchor, margin: margin.into() })
    }

    /// Takes the header's margin off a line that has the same, whatever its digits.
    pub fn without_margin<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        let is_alike = |(a, b): &(u8, &u8)| a == *b || a.is_ascii_digit() && b.is_ascii_digit();
        match self.margin.bytes().zip(line).take_while(is_alike).count() {
            shared if shared >= self.margin.trim_end().len() => &line[shared..],
            _ => line,
        }
    }
}

/// Takes `('func.func' operation: @f)` off the end.
fn split_anchor(text: &str) -> Option<(&str, Anchor)> {
    let (start, symbol) = text.strip_suffix(')')?.split_once("' operation")?;
    let (rest, op) = start.rsplit_once(" ('")?;
    Some((rest, Anchor { op: op.into(), symbol: symbol.strip_prefix(": @").map(String::from) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, moment: Moment, pass: &str, symbol: Option<&str>) {
        let header =
            Header::parse(format!("// -----// IR Dump {text} //----- //\r\n").as_bytes()).unwrap();
        let found = header.anchor.and_then(|anchor| anchor.symbol);
        assert_eq!((header.moment, &*header.pass, found.as_deref()), (moment, pass, symbol));
    }

    #[test]
    fn each_version_has_its_own_header() {
        check("Before CSE", Moment::Before, "CSE", None);
        check(
            "After CSE (cse) ('func.func' operation: @a (b))",
            Moment::After,
            "cse",
            Some("a (b)"),
        );
        check("After CSE Failed (cse)", Moment::Failed, "cse", None);
        check(
            "After (anonymous namespace)::Mine ()",
            Moment::After,
            "(anonymous namespace)::Mine",
            None,
        );
        check(
            "Before InlinerPass: inline{a=b(c) } ('builtin.module' operation)",
            Moment::Before,
            "inline",
            None,
        );
        check("After CSEPass Failed: cse", Moment::Failed, "cse", None);
    }
}
