//! What a log without module scope shows round a function: the dumps of the other functions, and
//! those of a module pass before or after them.
//!
//! Nothing says that these are of one module. So they may take a proof away, and never give a verdict
//! of their own.

use super::{
    log::Dump,
    reader::Reader,
    steps::{End, Step},
};
use crate::{
    check::{Callers, Finding, Outcome, PassCheck, Verdict},
    mlir::{Owned, Snapshot, Symbol, SymbolKind},
    reason::Reason,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::{iter, rc::Rc};

/// Dumps in a row that lack their module.
pub struct Stretch<'a> {
    /// The first dump of each op.
    pub firsts: Vec<&'a Dump>,
    earlier: Option<&'a Dump>,
    pub later: Option<&'a Dump>,
    has_calls: bool,
}

impl<'a> Stretch<'a> {
    /// The stretch that each dump belongs to.
    pub fn of_each(dumps: &'a [Dump]) -> Vec<Option<Rc<Self>>> {
        let mut each = Vec::new();
        for row in dumps.chunk_by(|a, b| a.subject.is_fragment() == b.subject.is_fragment()) {
            let stretch = row[0].subject.is_fragment().then(|| Stretch {
                firsts: row.iter().unique_by(|&dump| &dump.subject.anchor).collect(),
                earlier: dumps[..each.len()].last(),
                later: dumps.get(each.len() + row.len()),
                has_calls: row.iter().any(|dump| dump.has_references),
            });
            each.extend(iter::repeat_n(stretch.map(Rc::new), row.len()));
        }
        each
    }

    /// The dumps of the module passes round it.
    pub fn modules(&self) -> impl Iterator<Item = &'a Dump> + use<'a> {
        self.earlier.into_iter().chain(self.later)
    }

    /// A copy of a dump, under the data layout that a module gives an op of its name.
    pub fn place(&self, fragment: &Owned, reader: &Reader) -> Owned {
        let mut copy = fragment.symbol().copy();
        for own in fragment.symbol().children() {
            let twins = reader.members(self.modules()).filter(|it| it.name == own.name);
            let twins = twins.sorted_by_key(|twin| twin.index_width() == own.index_width());
            twins.for_each(|twin| copy.inherit(&twin));
        }
        copy
    }
}

/// One pass of a stretch on each function. Callers are checked once for all of it.
pub struct Round<'a> {
    stretch: Rc<Stretch<'a>>,
    /// The dumps before and after.
    pub pairs: Vec<[&'a Dump; 2]>,
}

impl<'a> Round<'a> {
    /// Those that may hold a call, each by the place of its last step.
    pub fn all(steps: &[Step<'a>]) -> FxHashMap<usize, Self> {
        let (mut runs, mut rounds) = (FxHashMap::default(), FxHashMap::default());
        for (at, Step { before, end, stretch, .. }) in steps.iter().enumerate() {
            let Some(stretch) = stretch.as_ref().filter(|it| it.has_calls) else { continue };
            // A pipeline may hold one pass twice.
            let run: &mut usize = runs.entry((Rc::as_ptr(stretch), &before.subject)).or_default();
            *run += 1;
            let (last, round) = rounds
                .entry((Rc::as_ptr(stretch), &before.subject.pass, *run))
                .or_insert_with(|| (at, Round { stretch: stretch.clone(), pairs: Vec::new() }));
            *last = at;
            if let End::Dump(after) = *end {
                round.pairs.push([*before, after]);
            }
        }
        rounds.into_values().collect()
    }

    /// Those that the reader must hold.
    pub fn dumps(&self) -> impl Iterator<Item = &'a Dump> {
        self.pairs.iter().flatten().copied().chain(self.others())
    }

    /// The callers that are not proved, and the two modules that hold them.
    pub fn callers(
        &self,
        check: PassCheck,
        reader: &Reader,
    ) -> Option<(Vec<Finding>, [Snapshot; 2])> {
        let top = |dump| reader.get(dump)?.symbol().children().next();
        let changed = self.pairs.iter().filter_map(|&[old, new]| Some([top(old)?, top(new)?]));
        let changed = changed.collect_vec();
        let is_other = |op: &Symbol| op.is_named && op.kind != SymbolKind::Module;
        let others = reader.members(self.others()).filter(is_other).collect_vec();
        let pairs = changed.iter().map(<[_; 2]>::each_ref).chain(others.iter().map(|op| [op; 2]));
        let pairs = pairs.unique_by(|[op, _]| op.name.clone()).collect_vec();
        let callers = Callers::find(&pairs)?;
        let shell = reader.get(self.pairs.first()?[0])?;
        let modules = callers.ops().map(|ops| Snapshot::holding(shell.op(), &ops));
        let mut findings =
            check.callers(&callers, modules.each_ref().map(|it| Symbol::of(it.op())).each_ref());
        findings.retain(|finding| !finding.outcome.is_equivalent());
        for finding in &mut findings {
            if finding.outcome.verdict() == Verdict::NotEquivalent {
                finding.outcome = Outcome::unknown(Reason::NoModule);
            }
        }
        Some((findings, modules))
    }

    fn others(&self) -> impl Iterator<Item = &'a Dump> {
        self.stretch.firsts.iter().copied().chain(self.stretch.modules())
    }
}
