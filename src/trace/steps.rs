//! Pairs the dump before each pass with the one after it.
//!
//! A pass may run others, so dumps nest like brackets. With `--mlir-print-ir-after-change`, a pass that
//! changed nothing leaves its bracket open. But so does `--mlir-print-ir-after=OTHER`, or a cut, so
//! such a pass counts as unchanged only if later dumps show that. If no dump speaks for or against it,
//! it gets no verdict.

use super::{
    header::Moment,
    log::{Dump, Log},
    stretch::Stretch,
};
use crate::error::Error;
use rustc_hash::FxHashSet;
use std::rc::Rc;

const BOTH_FLAGS: &str = "--mlir-print-ir-before-all and --mlir-print-ir-after-all";

/// One run of a pass.
pub struct Step<'a> {
    pub before: &'a Dump,
    pub end: End<'a>,
    /// Given if its dumps lack their module.
    pub stretch: Option<Rc<Stretch<'a>>>,
    /// Whether the whole log is as `--mlir-print-ir-after-change` would print it.
    pub fits_after_change: bool,
    /// The place of `before` among the dumps.
    at: usize,
}

pub enum End<'a> {
    Dump(&'a Dump),
    Failed,
    /// No dump follows, since nothing changed.
    Unchanged,
    /// No dump follows. Nothing changed if these later ones show the op as it was.
    AsIn(Vec<&'a Dump>),
    /// No dump follows, though the op may have changed.
    Missing,
    /// The log is cut off before the pass is known to have ended.
    Cut,
}

/// The steps in the order in which they began, and what is wrong with the end of the log.
pub fn of(log: &Log) -> Result<(Vec<Step<'_>>, Option<Error>), Error> {
    let (mut steps, mut open) = (Vec::<Step>::new(), Vec::new());
    let stretches = Stretch::of_each(&log.dumps);
    // Where the IR changed, other than inside a pass whose result is shown.
    let mut gaps = Vec::new();
    let mut skips_unchanged = false;
    for (at, dump) in log.dumps.iter().enumerate() {
        let change = log.dumps.get(at + 1).and_then(|next| shows_change(dump, next));
        if dump.moment == Moment::Before {
            open.push(steps.len());
            let end = match change {
                Some(true) => End::Missing,
                Some(false) => End::Unchanged,
                None => End::AsIn(Vec::new()),
            };
            gaps.extend((change == Some(true)).then_some(at));
            let stretch = stretches[at].clone();
            steps.push(Step { before: dump, end, stretch, fits_after_change: false, at });
            continue;
        }
        let begins = |step: usize| &steps[step].before.subject;
        let is_same_pass = |&step: &usize| {
            begins(step).pass == dump.subject.pass
                && begins(step).anchor.op == dump.subject.anchor.op
        };
        // The pass may have renamed its op.
        let depth = (open.iter().rposition(|&step| *begins(step) == dump.subject))
            .filter(|&depth| {
                !dump.subject.anchor.is_module() || !open[depth + 1..].iter().any(is_same_pass)
            })
            .or_else(|| open.iter().rposition(is_same_pass));
        let Some(depth) = depth.filter(|&depth| !is_interleaved(&steps[open[depth]..])) else {
            return Err(out_of_turn(dump, &steps));
        };
        steps[open[depth]].end =
            if dump.moment == Moment::After { End::Dump(dump) } else { End::Failed };
        gaps.truncate(gaps.partition_point(|&gap| gap < steps[open[depth]].at));
        gaps.extend((change == Some(true)).then_some(at));
        skips_unchanged |= open.len() > depth + 1;
        open.truncate(depth);
    }

    let repeats = steps.iter().filter(|step| step.is_repeated()).count();
    // A log that prints what did not change has a dump after each pass.
    let lacks_ends = !skips_unchanged && (1..=repeats).contains(&open.len());
    let last = log.dumps.last().filter(|_| !open.is_empty() && (lacks_ends || log.crashed));
    let cut = log.cut.clone().or(last.map(Dump::place));
    if cut.is_none() && open.len() == steps.len() {
        let what = if steps.is_empty() { "no dump of the IR" } else { "no dump after a pass" };
        let advice = format!("run the compiler with {BOTH_FLAGS}, and keep its standard error");
        return Err(Error::Unusable(format!("{} has {what}; {advice}", log.name)));
    }
    weigh_undumped(&mut steps, &log.dumps, &stretches, gaps.last().copied());
    let fits = repeats == 0 && !steps.iter().any(|step| matches!(step.end, End::Missing));
    steps.iter_mut().for_each(|step| step.fits_after_change = fits);
    if cut.is_some() {
        open.into_iter().for_each(|step| steps[step].end = End::Cut);
    }
    let cut = cut.map(|place| {
        let advice = format!("keep all that the compiler prints with {BOTH_FLAGS}");
        let cause = if log.crashed { "the compiler crashed" } else { &advice };
        Error::Unusable(format!(
            "{place}: the log is cut off, so later passes were not validated; {cause}"
        ))
    });
    Ok((steps, cut))
}

impl Step<'_> {
    fn is_repeated(&self) -> bool {
        matches!(self.end, End::Dump(after) if after.digest == self.before.digest)
    }
}

/// Says what else speaks for or against each pass that has no dump after it.
fn weigh_undumped<'a>(
    steps: &mut [Step<'a>],
    dumps: &'a [Dump],
    stretches: &[Option<Rc<Stretch<'a>>>],
    last_gap: Option<usize>,
) {
    let is_selective = is_selective(steps);
    let printed = steps.iter().filter(|step| matches!(step.end, End::Dump(_)));
    let printed = FxHashSet::from_iter(printed.map(|step| step.before.subject.pass.clone()));
    for step in steps.iter_mut().filter(|it| matches!(it.end, End::Unchanged | End::AsIn(_))) {
        let subject = &step.before.subject;
        let Some(next) = dumps.get(step.at + 1) else { continue };
        let may_run_next = subject.anchor.is_module() && next.subject.anchor != subject.anchor;
        if printed.contains(&subject.pass) {
            // The flags treat all runs of a pass alike, so a change would have been printed.
            step.end = End::Unchanged;
        } else if may_run_next && (is_selective || last_gap > Some(step.at)) {
            // The next dump may be from its middle, and some change is not accounted for.
            step.end = End::Missing;
        } else if let End::AsIn(later) = &mut step.end {
            match (&step.stretch, &stretches[step.at + 1]) {
                (Some(own), _) => later.extend([next].into_iter().chain(own.later)),
                (None, Some(inner)) => later.extend(&inner.firsts),
                (None, None) => later.push(next),
            }
        }
    }
}

/// Whether the next dump differs, if it is of the same IR.
fn shows_change(dump: &Dump, next: &Dump) -> Option<bool> {
    let anchor = &dump.subject.anchor;
    let is_one_op =
        *anchor == next.subject.anchor && (anchor.symbol.is_some() || anchor.is_module());
    (is_one_op || dump.subject.has_module_scope).then_some(dump.digest != next.digest)
}

/// Whether passes lack their second dump because of `--mlir-print-ir-after=PASS`, and not because
/// they changed nothing. That flag treats all runs of a pass alike.
fn is_selective(steps: &[Step]) -> bool {
    let has_dump = |step: &&Step| matches!(step.end, End::Dump(_) | End::Failed);
    let (with, without): (Vec<_>, Vec<_>) = steps.iter().partition(has_dump);
    let printed = FxHashSet::from_iter(with.iter().map(|step| &step.before.subject.pass));
    !without.iter().any(|step| printed.contains(&step.before.subject.pass))
        && steps.iter().any(|step| step.is_repeated() || matches!(step.end, End::Missing))
}

/// Whether a step began during the first that cannot be a part of it.
fn is_interleaved(steps: &[Step]) -> bool {
    let outer = &steps[0].before.subject;
    steps[1..].iter().any(|Step { before, end, .. }| {
        let anchor = &before.subject.anchor;
        let is_sibling =
            anchor.op == outer.anchor.op && *anchor != outer.anchor && !anchor.is_module();
        is_sibling || before.subject == *outer && matches!(end, End::Dump(_))
    })
}

fn out_of_turn(dump: &Dump, steps: &[Step]) -> Error {
    let (place, pass) = (dump.place(), &dump.subject.pass);
    Error::Unusable(match steps.iter().any(|step| step.before.subject.pass == *pass) {
        true => format!(
            "{place}: threads have interleaved the dumps; run the compiler with --mlir-disable-threading"
        ),
        false => format!(
            "{place}: there is no dump before pass '{pass}'; run the compiler with {BOTH_FLAGS}"
        ),
    })
}
