//! Turns a finding into a record and an MLIR diagnostic.

use super::{
    Inquest, Modules, Note, Pass, Record, Statistics, VERSION, blame, folder, record::UNCHANGED,
};
use crate::{
    check::{Advice, Consequence, Finding, Gate, KnownFailure, Options, Outcome, Verdict},
    ir::Origin,
    mlir::{Message, Severity, emit, place},
    prove,
    prove::Rewrite,
};
use itertools::Itertools;
use std::path::Path;

/// Reports the findings of one run of a pass, or of one pair of files.
pub struct Reporter<'a> {
    pub options: &'a Options,
    pub cause: Cause,
    /// `None` if only one op of the IR could change.
    pub modules: Option<Modules<'a>>,
    pub gate: &'a Gate,
}

/// Where the target came from.
pub enum Cause {
    /// A pass of this process.
    Pass(Pass),
    /// A pass that a dump shows, and what hec's flags start with where it is read.
    Dump(Pass, &'static str),
    File(String),
}

impl Reporter<'_> {
    /// Emits the diagnostic, and writes to the report folder. A folder that cannot be written is a
    /// fault.
    pub fn report(&self, finding: &Finding, inquest: Option<Inquest>) -> (Record, Consequence) {
        let mut notes = self.notes(finding);
        notes.extend(inquest.iter().flat_map(|inquest| blame::notes(inquest, finding.at)));
        let mut record = self.record(finding, &notes);
        record.blame = inquest.and_then(Result::ok).map(|(blame, _)| blame);
        let judge = |record: &Record| self.gate.judge(&record.key(), record.verdict);
        let consequence = judge(&record);
        record.known = consequence == Consequence::Excused;

        let save = |path: &Path, record: &mut Record| {
            if record.verdict != Verdict::Equivalent {
                let is_own = matches!(self.cause, Cause::Pass(_));
                folder::save_files(path, record, finding, self.modules.as_ref(), is_own)?;
            }
            folder::save_record(path, record)
        };
        let saved = self.options.report_dir.as_ref().map(|path| (path, save(path, &mut record)));
        if let (Some((folder, Ok(()))), Some(files)) = (&saved, &record.files) {
            let what = match record.verdict {
                Verdict::NotEquivalent => "the files that replay this",
                _ => "the two programs",
            };
            let text = format!("{what} are in {}", folder.join(files).display());
            notes.push(Message { at: finding.at, text });
        }
        let headline = || Message { at: finding.at, text: self.headline(&record) };
        match consequence {
            Consequence::Fails => emit(Severity::Error, &headline(), &notes),
            Consequence::Warns => emit(Severity::Warning, &headline(), &notes),
            Consequence::None | Consequence::Excused => {}
        }
        if let Some((folder, Err(cause))) = saved {
            let text = format!("cannot write to the report folder {}: {cause}", folder.display());
            emit(Severity::Error, &Message { at: finding.at, text: text.clone() }, &[]);
            (record.verdict, record.reason, record.known) = (Verdict::Error, Some(text), false);
            record.reason_kind = None;
        }
        let consequence = judge(&record);
        (record, consequence)
    }

    /// Whether the file of known failures lists this check.
    pub fn knows(&self, finding: &Finding) -> bool {
        let pass = self.pass().map(|pass| pass.name.clone());
        self.gate.known.contains(&KnownFailure { pass, function: finding.name.clone() })
    }

    fn pass(&self) -> Option<&Pass> {
        match &self.cause {
            Cause::Pass(pass) | Cause::Dump(pass, _) => Some(pass),
            Cause::File(_) => None,
        }
    }

    fn headline(&self, record: &Record) -> String {
        let place = match &self.cause {
            Cause::Pass(pass) => format!("after pass '{}'", pass.brief()),
            Cause::Dump(pass, _) => format!("after pass '{}'", pass.name),
            Cause::File(name) => format!("in {name}"),
        };
        let (name, reason) = (&record.function, record.reason.as_deref().unwrap_or_default());
        match record.verdict {
            Verdict::NotEquivalent => format!("{reason}, so @{name} is not equivalent {place}"),
            Verdict::Unknown => format!(
                "{reason}, so hec could not prove @{name} equivalent {place}; it found no miscompile"
            ),
            _ => format!("{reason} (while checking @{name} {place})"),
        }
    }

    fn notes(&self, finding: &Finding) -> Vec<Message> {
        let note = |origin: Option<&Origin>, text| Message {
            at: origin.map_or(finding.at, |origin| origin.location),
            text,
        };
        let mut notes = Vec::new();
        let advice = match &finding.outcome {
            Outcome::Refuted(refutation) => {
                let found = refutation.counterexample.notes.iter();
                notes.extend(found.map(|found| note(found.at.as_ref(), found.text.clone())));
                notes.extend(finding.signature.iter().map(|change| note(None, change.clone())));
                let condition = refutation.precondition.as_ref();
                notes.extend(condition.map(|when| note(None, format!("equivalent when {when}"))));
                &refutation.advice[..]
            }
            Outcome::Unknown(stuck, advice) => {
                let at = stuck.at.as_ref().filter(|origin| origin.location != finding.at);
                let stopped = at.map(|op| format!("the proof stopped at this '{}'", op.op));
                notes.extend(stopped.map(|text| note(at, text)));
                let pieces = stuck.pieces.as_deref().into_iter().flatten();
                for (side, end) in ["source", "target"].iter().zip(pieces) {
                    let Some(end) = end else { continue };
                    let text =
                        format!("the {side}'s piece that is stuck ends at this '{}'", end.op);
                    notes.push(note(Some(end), text));
                }
                if !stuck.tried.is_empty() {
                    notes.push(note(None, format!("tried: {}", stuck.tried.join(", "))));
                }
                advice
            }
            _ => &[],
        };
        notes.extend(advice.iter().map(|&advice| note(None, self.advise(advice))));
        notes
    }

    fn advise(&self, advice: Advice) -> String {
        let prefix = match self.cause {
            Cause::Pass(_) => "--hec-",
            Cause::Dump(_, prefix) => prefix,
            Cause::File(_) => "--",
        };
        let (condition, assumption) = match advice {
            Advice::Timeout => {
                let seconds = self.options.timeout.as_secs_f64();
                return format!("the limit of {seconds} s ran out; {prefix}timeout raises it");
            }
            Advice::Distinct => ("no two buffers ever overlap", "distinct"),
            Advice::Nonnegative => ("no integer argument is ever negative", "nonnegative"),
            Advice::Reassoc => ("floats may be added in another order", "reassoc"),
        };
        format!("if {condition}, try {prefix}assume-{assumption}")
    }

    fn record(&self, finding: &Finding, notes: &[Message]) -> Record {
        let pass = self.pass();
        let after = if let Cause::File(name) = &self.cause { Some(name.clone()) } else { None };
        let flags = [
            ("distinct", self.options.assume_distinct),
            ("nonnegative", self.options.assume_nonnegative),
            ("reassoc", self.options.assume_reassoc),
        ];
        let flags = flags.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        let assumptions = finding.assumed.iter().copied().chain(flags).map(String::from);
        let lowering = self.options.lower.iter().map(|pipeline| format!("lower={pipeline}"));
        let note = |note: &Message| Note { text: note.text.clone(), location: place(note.at) };
        let mut record = Record {
            version: VERSION,
            verdict: finding.outcome.verdict(),
            function: finding.name.clone(),
            pass: pass.map(|pass| pass.name.clone()),
            pipeline: pass.and_then(Pass::pipeline),
            run: pass.map(|pass| format!("{:016x}", pass.run.0)),
            position: pass.map(|pass| pass.position),
            after,
            location: place(finding.at),
            reason: None,
            reason_kind: None,
            notes: notes.iter().map(note).collect(),
            counterexample: None,
            precondition: None,
            blame: None,
            signature: finding.signature.clone(),
            rules: Vec::new(),
            rewrites: Vec::new(),
            forms: None,
            assumptions: assumptions.chain(lowering).collect(),
            lacks_module: finding.lacks_module,
            seconds: finding.seconds,
            statistics: Statistics::default(),
            known: false,
            files: None,
        };
        match &finding.outcome {
            Outcome::Unchanged => record.rules.push(UNCHANGED.into()),
            Outcome::Congruent => record.rules.push("callees".into()),
            Outcome::Lowered => record.rules.push("lowering".into()),
            Outcome::Proved(proof) => {
                let prove::Statistics { iterations, classes, nodes, z3_queries, .. } =
                    proof.statistics;
                record.statistics = Statistics { iterations, classes, nodes, z3_queries };
                record.rules = proof.rules.iter().map(|&rule| rule.into()).collect();
                record.rewrites = proof.rewrites.iter().map(describe).collect();
                record.forms = proof.forms.clone();
            }
            Outcome::Refuted(refutation) => {
                record.reason = Some(refutation.counterexample.headline.clone());
                record.counterexample = Some(refutation.counterexample.input.clone());
                record.precondition = refutation.precondition.clone();
            }
            Outcome::Unknown(stuck, _) => {
                record.reason = Some(stuck.reason.as_spelled().to_string());
                record.reason_kind = Some(stuck.reason.kind().into());
            }
            Outcome::Evident(reason) | Outcome::Fault(reason) => {
                record.reason = Some(reason.clone())
            }
        }
        record
    }
}

/// The rule and its place, then a line for each condition.
fn describe(Rewrite { rule, at, grounds }: &Rewrite) -> String {
    let sides = ["source", "target"].iter().zip(at).filter_map(|(side, origin)| {
        let Origin { op, location } = origin.as_ref()?;
        let place = place(*location).map_or(String::new(), |place| format!(" at {place}"));
        Some(format!("the {side}'s '{op}'{place}"))
    });
    let sides = Some(sides.format(" and ").to_string()).filter(|text| !text.is_empty());
    let grounds = grounds.iter().map(|(condition, by)| format!("\n  {condition}, by {by}"));
    format!("{rule} {}{}", sides.as_deref().unwrap_or("the two functions"), grounds.format(""))
}

/// Emits what `--hec-explain` and `--hec-stats` ask for.
pub fn remark(finding: &Finding, record: &Record, explain: bool, stats: bool) {
    let explanation = explain.then(|| record.explanation()).flatten();
    for text in explanation.into_iter().chain(stats.then(|| record.cost())) {
        let pass = record.pass.as_deref().unwrap_or_default();
        let text = format!("@{} after pass '{pass}': {text}", record.function);
        emit(Severity::Remark, &Message { at: finding.at, text }, &[]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{check::OnUnknown, mlir::Context};

    #[test]
    fn a_fault_is_an_error_under_any_setting() {
        let context = Context::new(false);
        let module = context.parse("in.mlir", b"module @m {}").unwrap();
        let finding = Finding::new(&module.symbol(), Outcome::Fault("a bug".into()));
        let known = [KnownFailure { pass: None, function: "m".into() }].into();
        let reporter = Reporter {
            options: &Options::default(),
            cause: Cause::File("out.mlir".into()),
            modules: None,
            gate: &Gate { known, on_unknown: OnUnknown::Ignore },
        };
        assert_eq!(reporter.report(&finding, None).1, Consequence::Fails);
        let said = context.take_diagnostics();
        assert!(said.contains("error: a bug (while checking @m in out.mlir)"), "{said}");
    }
}
