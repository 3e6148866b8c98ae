//! How far along its pipeline each function is proved without a break.

use super::Record;
use crate::check::Verdict;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use std::{collections::BTreeMap, fmt};

/// One function in one run of a pipeline.
#[derive(Debug, Serialize)]
pub struct Reach {
    function: String,
    location: Option<String>,
    #[serde(flatten)]
    extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Extent {
    /// How many passes are proved in a row, from the first.
    proved: usize,
    checked: usize,
    /// The last of them, and the one after it.
    through: Option<String>,
    stopped_at: Option<String>,
}

/// Those that do not reach the end of their pipeline come last.
pub fn reaches<'a>(records: impl Iterator<Item = &'a Record>) -> Vec<Reach> {
    let mut chains = BTreeMap::<_, BTreeMap<_, &Record>>::new();
    for record in records {
        let (Some(run), Some(position)) = (&record.run, record.position) else { continue };
        // A caller has a second record for a pass that changed its callee.
        let worst =
            chains.entry((&record.function, run)).or_default().entry(position).or_insert(record);
        if record.verdict > worst.verdict {
            *worst = record;
        }
    }
    let reaches = chains.into_values().map(|chain| Reach::of(&chain.into_values().collect_vec()));
    reaches.sorted_by_key(|reach| reach.extent.stopped_at.is_some()).collect()
}

/// A line for each extent, with the functions that have it.
pub fn lines(reaches: &[Reach]) -> Vec<String> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for Reach { function, extent, .. } in reaches {
        groups.entry(extent).or_default().push(format!("@{function}"));
    }
    groups
        .iter()
        .map(|(extent, names)| format!("{extent}: {}", names.iter().dedup().join(", ")))
        .collect()
}

impl Reach {
    fn of(chain: &[&Record]) -> Reach {
        let proved = chain.iter().take_while(|it| it.verdict == Verdict::Equivalent).count();
        let extent = Extent {
            proved,
            checked: chain.len(),
            through: chain[..proved].last().and_then(|record| record.pass.clone()),
            stopped_at: chain.get(proved).and_then(|record| record.pass.clone()),
        };
        Reach { function: chain[0].function.clone(), location: chain[0].location.clone(), extent }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} passes", self.proved, self.checked)?;
        self.through.iter().try_for_each(|pass| write!(f, ", through {pass}"))?;
        self.stopped_at.iter().try_for_each(|pass| write!(f, ", stopped at {pass}"))
    }
}
