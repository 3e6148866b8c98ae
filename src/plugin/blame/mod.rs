//! Finds the wrong step inside a refuted pass, by bisection over reruns of the pass.
//!
//! Bisection only guesses. A step is blamed once the IR after it is refuted against the IR before it,
//! both from one run.

mod rerun;

pub use rerun::{Rerun, Work};

use crate::{
    check::{Finding, Verdict},
    ir::Location,
    limits::Deadline,
    mlir::{Snapshot, Symbol, SymbolKind, api::Operation},
    report::{Blame, BlameKind, Inquest, Obstacle},
};
use itertools::Itertools;
use rerun::{Moment, Step};

/// After so many moments without valid IR, one bisection gives up.
const MAX_INVALID: usize = 8;

/// The search on behalf of one refuted function.
pub struct Search<'a> {
    pub function: &'a str,
    /// Compares two states of the op that the pass runs on.
    pub check: &'a dyn Fn([&Symbol; 2]) -> Vec<Finding>,
    pub deadline: Deadline,
}

/// Two moments of a run.
type Span = [usize; 2];

struct Run<'a> {
    search: &'a Search<'a>,
    rerun: Rerun<'a>,
    moments: Vec<(Moment, Location)>,
}

impl Search<'_> {
    pub fn run(&self, rerun: Rerun) -> Inquest {
        if self.deadline.passed() {
            return Err(Obstacle::Timeout);
        }
        Run { search: self, rerun, moments: rerun.moments() }.blame()
    }

    /// Gives `work` the part of two states that bears on the function.
    fn focus<T>(&self, states: &[Snapshot; 2], work: impl FnOnce([Operation; 2]) -> T) -> T {
        let whole = states.each_ref().map(Snapshot::op);
        let parts = whole.map(Symbol::of).map(|module| {
            let table = (module.kind == SymbolKind::Module).then(|| module.contents())?;
            Some(table.extract(table.symbols.get(self.function)?))
        });
        match &parts {
            [Some(before), Some(after)] => work([before.op(), after.op()]),
            _ => work(whole),
        }
    }
}

impl Run<'_> {
    /// Steps lie inside others, as a pattern in a transform op. The innermost that is wrong is blamed.
    fn blame(&self) -> Inquest {
        let (mut span, mut wrong) = ([0, self.moments.len() - 1], Vec::new());
        let obstacle = loop {
            let stops = (span[0] + 1..span[1]).min_set_by_key(|&at| self.moments[at].0.depth);
            if stops.is_empty() {
                break None;
            }
            match self.bisect(span, stops) {
                Ok(inner) if inner[0] == span[0] || self.step(inner) == Step::Other => span = inner,
                Ok(inner) => (span, wrong) = (inner, [wrong, vec![inner]].concat()),
                Err(obstacle) => break Some(obstacle),
            }
        };
        let obstacle = match (obstacle, wrong.last().map(|&span| self.step(span))) {
            (None, Some(Step::Greedy)) => match self.blame_fold(span) {
                Ok(fold) => return Ok(fold),
                Err(obstacle) => obstacle,
            },
            (None, Some(Step::Conversion)) => Obstacle::Conversion,
            (obstacle, _) => obstacle.unwrap_or(Obstacle::NoStep),
        };
        wrong.into_iter().rev().find_map(|span| self.describe(span)).ok_or(obstacle)
    }

    /// Between two patterns the greedy driver folds, and also erases what is dead and merges blocks.
    fn blame_fold(&self, span: Span) -> Inquest {
        let [before, after] = self.states(span).ok_or(Obstacle::NoVerdict)?;
        self.search.run(Rerun { work: Work::Folds(after.op()), start: before.op(), ..self.rerun })
    }

    /// Narrows a wrong span down to two neighbors among its ends and its `stops`.
    fn bisect(&self, [mut from, mut to]: Span, mut stops: Vec<usize>) -> Result<Span, Obstacle> {
        // The later the source, the less there is to prove.
        let (mut proved, mut refuted, mut invalid) = (from, None, Vec::new());
        while !stops.is_empty() && invalid.len() < MAX_INVALID {
            let middle = stops.remove(stops.len() / 2);
            match self.verdict([proved, middle])? {
                None => invalid.push(middle),
                Some(Verdict::NotEquivalent) => (to, refuted) = (middle, Some([proved, middle])),
                Some(Verdict::Equivalent) => (from, proved) = (middle, middle),
                Some(_) => from = middle,
            }
            stops.retain(|stop| (from..to).contains(stop));
        }
        let is_one_step = !stops.iter().chain(&invalid).any(|stop| (from..to).contains(stop));
        let is_wrong = is_one_step
            && (refuted == Some([from, to])
                || self.verdict([from, to])? == Some(Verdict::NotEquivalent));
        is_wrong.then_some([from, to]).ok_or(Obstacle::NoVerdict)
    }

    /// `None` if the IR is invalid at either end.
    fn verdict(&self, span: Span) -> Result<Option<Verdict>, Obstacle> {
        let Search { function, check, deadline } = self.search;
        if deadline.passed() {
            return Err(Obstacle::Timeout);
        }
        let states = self.states(span).filter(|it| it.iter().all(|state| state.op().is_valid()));
        Ok(states.map(|states| {
            let findings =
                self.search.focus(&states, |sides| check(sides.map(Symbol::of).each_ref()));
            let own = findings.iter().find(|finding| finding.name == *function);
            own.map_or(Verdict::Unknown, |finding| finding.outcome.verdict())
        }))
    }

    fn describe(&self, span: Span) -> Option<(Blame, Location)> {
        let (Moment { step, name, op, .. }, at) = &self.moments[span[0]];
        let kind = match step {
            Step::Pattern => BlameKind::Pattern,
            Step::Fold => BlameKind::Fold,
            Step::Transform => BlameKind::Transform,
            Step::Other | Step::Conversion | Step::Greedy => return None,
        };
        let texts = self.search.focus(&self.states(span)?, |sides| sides.map(rerun::print));
        Some((Blame::new(kind, name, op, *at, &texts), *at))
    }

    fn step(&self, span: Span) -> Step {
        self.moments[span[0]].0.step
    }

    fn states(&self, span: Span) -> Option<[Snapshot; 2]> {
        self.rerun.states(&self.moments, span)
    }
}
