//! What the checks of one pass know about the functions that they call.

use super::summary::Summary;
use crate::{
    ir::{Conditions, Name, Stub},
    limits::with_stack,
    mlir::{Symbol, Table},
};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// It holds for one pair of tables. By default they are the same, as under a function pass.
#[derive(Default)]
pub struct Callees {
    /// The symbols whose text differs, or that only one side has.
    pub(super) changed: FxHashSet<Name>,
    /// Those, and all that mention one however indirectly, with what is proved of each by now.
    pub(super) affected: FxHashMap<Name, Standing>,
    /// How often functions mention each affected symbol, if they do.
    pub(super) calls: FxHashMap<Name, usize>,
    /// Whether one of those functions may look at the bits of a NaN.
    pub(super) shows_nan_bits: bool,
    pub(super) summaries: Mutex<FxHashMap<Name, Arc<Summary>>>,
}

/// For which calls the target of a function is known to refine its source.
#[derive(Clone, Default)]
pub enum Standing {
    #[default]
    Never,
    /// Those whose memrefs are what its proof took them for.
    Under(Conditions),
    Always,
}

/// The symbols of a name in the source and the target.
type Sides<'a> = [Option<&'a Symbol<'a>>; 2];

impl Callees {
    pub(super) fn standing(&self, name: &Name) -> &Standing {
        self.affected.get(name).unwrap_or(&Standing::Always)
    }

    /// What to link in place of a callee, unless it is to be inlined.
    pub(super) fn stub(&self, name: &Name, tables: [&Table; 2]) -> Option<Stub> {
        let conditions = match self.standing(name) {
            Standing::Never => return None,
            Standing::Under(conditions) => Some(conditions.clone()),
            Standing::Always => None,
        };
        let summary = self.summary(name, tables);
        (summary.is_costly() && summary.is_like_event())
            .then(|| Stub { results: summary.results.clone(), conditions })
    }

    pub(super) fn summary(&self, name: &Name, tables: [&Table; 2]) -> Arc<Summary> {
        self.look_up(name, tables, &mut FxHashSet::default())
    }

    /// That of two functions which need not be those of the tables.
    pub(super) fn summary_of(&self, sides: [&Symbol; 2], tables: [&Table; 2]) -> Arc<Summary> {
        let name = &sides[0].name;
        if tables.map(|table| table.symbols.get(name)) == sides.map(Some) {
            return self.summary(name, tables);
        }
        Arc::new(self.summarize(sides.map(Some), tables, &mut [name.clone()].into_iter().collect()))
    }

    fn look_up(
        &self,
        name: &Name,
        tables: [&Table; 2],
        callers: &mut FxHashSet<Name>,
    ) -> Arc<Summary> {
        if callers.contains(name) {
            return Arc::new(Summary::unknown());
        }
        if let Some(known) = self.summaries.lock().get(name) {
            return known.clone();
        }
        let [source, target] = tables.map(|table| table.symbols.get(name));
        let sides = [source, target.filter(|_| self.changed.contains(name))];
        callers.insert(name.clone());
        let mut summary = with_stack(|| self.summarize(sides, tables, callers));
        callers.remove(name);
        summary.calls = self.calls.get(name).copied().unwrap_or(0);
        let summary = Arc::new(summary);
        self.summaries.lock().insert(name.clone(), summary.clone());
        summary
    }

    fn summarize(
        &self,
        sides: Sides,
        tables: [&Table; 2],
        callers: &mut FxHashSet<Name>,
    ) -> Summary {
        let summaries = sides.into_iter().zip(tables).filter_map(|(symbol, table)| {
            Some(Summary::of(symbol?, table, &mut |callee| self.look_up(callee, tables, callers)))
        });
        summaries.reduce(Summary::or).unwrap_or_else(Summary::unknown)
    }
}
