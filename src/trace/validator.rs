//! Takes the dumps of one pass to its verdicts.

use super::{
    Policy, Validated,
    log::{Dump, ELIDED},
    reader::Reader,
    steps::{End, Step},
    stretch::Round,
};
use crate::{
    check::{Callers, Finding, Gate, Options, Outcome, PassCheck},
    error::Error,
    files::{Report, with_lowering},
    mlir::{Context, Symbol, SymbolKind},
    reason::Reason,
    report::{Cause, Modules, Pass, Reporter, Run, read_known_failures},
};
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub struct Validator<'a> {
    options: &'a Options,
    gate: Gate,
    prefix: &'static str,
    prints_constants: bool,
    run: Run,
    /// The digests round each proved change to a function without its module.
    proved: FxHashSet<[u128; 2]>,
}

impl<'a> Validator<'a> {
    pub fn new(options: &'a Options, policy: &Policy) -> Result<Self, Error> {
        let known = policy.known_failures.as_deref().map(read_known_failures).transpose()?;
        Ok(Validator {
            options,
            gate: Gate { known: known.unwrap_or_default(), on_unknown: policy.on_unknown },
            prefix: if policy.plugin_flags { "--hec-" } else { "--" },
            prints_constants: policy.prints_constants,
            run: Run::default(),
            proved: FxHashSet::default(),
        })
    }

    pub fn step(
        &mut self,
        position: usize,
        step: &Step,
        reader: &mut Reader,
    ) -> Result<Validated, Error> {
        let Dump { subject, .. } = step.before;
        let no_result = |why| {
            Ok(Validated::NoResult(format!(
                "{}: pass '{}' {why}",
                step.before.place(),
                subject.pass
            )))
        };
        let (after, later) = match &step.end {
            End::Dump(after) => (*after, &[][..]),
            End::AsIn(later) => (step.before, &later[..]),
            End::Unchanged | End::Missing => (step.before, &[][..]),
            End::Failed => return no_result("failed"),
            End::Cut => return no_result("has no dump after it before the log is cut off"),
        };
        let around = step.stretch.iter().flat_map(|stretch| stretch.modules());
        reader.hold([step.before, after], &around.chain(later.iter().copied()).collect_vec())?;
        let (reader, context) = (&*reader, &reader.context);
        let modules = [step.before, after].map(|dump| reader.get(dump).expect("it is held"));
        let stretch = step.stretch.as_deref().filter(|_| step.before.digest != after.digest);
        let placed = stretch.map(|stretch| modules.map(|module| stretch.place(module, reader)));
        let modules = placed.as_ref().map_or(modules, |placed| placed.each_ref());
        let sides = subject.anchor.find(modules);
        let pass = self.pass(position, step);
        let report = |findings, sides: [&Symbol; 2]| self.report(findings, &pass, sides, context);
        let is_missing = match step.end {
            End::AsIn(_) => {
                let is_other = |dump: &&Dump| {
                    let [own, other] = [subject, &dump.subject].map(|it| &it.anchor);
                    own.symbol.is_some() && !own.is_module() && own.op == other.op && own != other
                };
                if step.fits_after_change && later.iter().all(is_other) {
                    return no_result(
                        "has no dump after it, so it has no verdict: it changed nothing, or the log \
                         leaves that dump out; drop --mlir-print-ir-after-change to tell which",
                    );
                }
                !is_among(&sides[0], &reader.members(later.iter().copied()).collect_vec())
            }
            _ => matches!(step.end, End::Missing),
        };
        if is_missing {
            let finding = Finding::new(&sides[0], Outcome::unknown(Reason::NoDump));
            return Ok(Validated::Reports(report(vec![finding], sides.each_ref())));
        }
        let parents =
            sides.each_ref().map(|side| side.ancestors().next().filter(|_| !subject.is_fragment()));
        let (reports, is_proved) = with_lowering(self.options, context, |lowering| {
            let check = PassCheck { options: self.options, lowering };
            let siblings = parents[0].as_ref().map(Symbol::contents).unwrap_or_default();
            let mut findings = check.op(sides.each_ref(), &siblings, &Default::default());
            if after.has_elided && !self.prints_constants {
                doubt_elided(&mut findings, &sides[1]);
            }
            for finding in findings.iter_mut().filter(|_| stretch.is_some()) {
                finding.lacks_module =
                    !matches!(finding.outcome, Outcome::Unchanged | Outcome::Unknown(..));
            }
            let is_proved = findings.iter().all(|finding| finding.outcome.is_equivalent());
            let mut reports = report(findings, sides.each_ref());
            let goes_on = sides[0].kind == SymbolKind::Function
                && !reports.iter().any(|it| it.fails)
                && !reports.iter().all(|it| it.record.is_unchanged());
            if let [Some(old), Some(new)] = &parents
                && goes_on
            {
                reports.extend(report(callers(check, sides.each_ref(), [old, new]), [old, new]));
            }
            (reports, goes_on && is_proved)
        });
        if is_proved && stretch.is_some() {
            self.proved.insert([step.before.digest, after.digest]);
        }
        Ok(Validated::Reports(reports))
    }

    /// Checks the callers of the functions whose change in this round was proved.
    pub fn round(
        &self,
        position: usize,
        last: &Step,
        mut round: Round,
        reader: &mut Reader,
    ) -> Result<Validated, Error> {
        round.pairs.retain(|pair| self.proved.contains(&pair.map(|dump| dump.digest)));
        let Some(&first) = round.pairs.first() else { return Ok(Validated::Reports(Vec::new())) };
        reader.hold(first, &round.dumps().collect_vec())?;
        let (reader, context) = (&*reader, &reader.context);
        let reports = with_lowering(self.options, context, |lowering| {
            let (findings, modules) =
                round.callers(PassCheck { options: self.options, lowering }, reader)?;
            let sides = modules.each_ref().map(|module| Symbol::of(module.op()));
            Some(self.report(findings, &self.pass(position, last), sides.each_ref(), context))
        });
        Ok(Validated::Reports(reports.unwrap_or_default()))
    }

    fn pass(&self, position: usize, step: &Step) -> Pass {
        let subject = &step.before.subject;
        Pass {
            name: subject.pass.clone(),
            with_options: subject.with_options.clone(),
            anchor: subject.anchor.op.clone(),
            run: self.run,
            position,
        }
    }

    /// The findings are on the two ops, or on what they hold.
    fn report(
        &self,
        findings: Vec<Finding>,
        pass: &Pass,
        sides: [&Symbol; 2],
        context: &Context,
    ) -> Vec<Report> {
        let holds = sides[0].kind == SymbolKind::Module;
        let reporter = Reporter {
            options: self.options,
            cause: Cause::Dump(pass.clone(), self.prefix),
            modules: holds.then(|| Modules::new(sides)),
            gate: &self.gate,
        };
        let outer = sides[0].ancestors().collect_vec();
        // The outermost module is no part of a name.
        let outer = holds.then_some(sides[0]).into_iter().chain(&outer).collect_vec();
        let report = |mut finding: Finding| {
            outer.iter().dropping_back(1).for_each(|module| finding.qualify(module));
            Report::new(&reporter, &finding, context)
        };
        findings.into_iter().map(report).collect()
    }
}

/// The findings of the callers of a function that changed.
fn callers(check: PassCheck, [old, new]: [&Symbol; 2], modules: [&Symbol; 2]) -> Vec<Finding> {
    let ops = modules[0].children().collect_vec();
    let pairs = ops.iter().map(|op| if op == old { [op, new] } else { [op; 2] }).collect_vec();
    Callers::find(&pairs).map(|callers| check.callers(&callers, modules)).unwrap_or_default()
}

/// Whether an op is one of the `later`, or is a module and all that it holds is.
fn is_among(op: &Symbol, later: &[Symbol]) -> bool {
    later.iter().any(|it| it.name == op.name && it.is_identical_to(op))
        || op.kind == SymbolKind::Module && {
            let table = op.contents();
            let mut inner = table.symbols.values().chain(&table.modules).chain(&table.rest);
            inner.all(|inner| is_among(inner, later))
        }
}

/// The pass may have changed a constant that the dump leaves out, and left the text as it was.
fn doubt_elided(findings: &mut Vec<Finding>, target: &Symbol) {
    let members = target.members().into_iter();
    let leaves = members.filter(|op| op.is_code() || op.children().next().is_none());
    for op in leaves.filter(|op| op.copy().symbol().to_file().contains(ELIDED)) {
        let doubt = || Outcome::unknown(Reason::Elided);
        let is_own = |it: &Finding| it.name.rsplit("::").next() == Some(&*op.name);
        if !findings.iter().any(is_own) {
            findings.push(Finding::new(&op, doubt()));
        }
        let proved = findings.iter_mut().filter(|it| is_own(it) && it.outcome.is_equivalent());
        proved.for_each(|finding| finding.outcome = doubt());
    }
}
