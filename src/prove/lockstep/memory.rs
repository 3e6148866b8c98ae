//! The symbolic contents of one root.

use crate::{
    ir::{Cond, Node, Origin, Scalar, Term},
    prove::{
        arena::{Arena, Guard, Index},
        facts::Facts,
        prover::{Aliases, Attempt, Gap, Prover},
    },
    reason::{Equality, Reason},
};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::rc::Rc;

/// Some contents, and the stores made to them since.
#[derive(Clone)]
pub struct Contents {
    base: Term,
    runs: Vec<Run>,
}

/// Consecutive stores whose subscripts differ only by constants. Their order does not matter, and
/// a load among thousands of them is one lookup.
#[derive(Clone)]
struct Run {
    sums: Vec<Index>,
    cells: IndexMap<Offsets, (Term, Origin), FxBuildHasher>,
}

type Offsets = SmallVec<[i128; 2]>;

impl Contents {
    pub fn new(base: Term) -> Rc<Contents> {
        Rc::new(Contents { base, runs: Vec::new() })
    }

    pub fn write(&mut self, subscripts: Vec<Index>, value: Term, origin: &Origin) {
        let (sums, offsets) = separate(subscripts);
        if self.runs.last().is_none_or(|run| run.sums != sums) {
            self.runs.push(Run { sums, cells: IndexMap::default() });
        }
        self.runs
            .last_mut()
            .expect("there is a run")
            .cells
            .insert(offsets, (value, origin.clone()));
    }

    pub fn read(
        &self,
        prover: &mut Prover,
        facts: &Facts,
        subscripts: &[Index],
        ty: Scalar,
    ) -> Term {
        if self.runs.is_empty() {
            return prover.arena.cell(self.base, subscripts, ty);
        }
        let (sums, offsets) = separate(subscripts.to_vec());
        let (mut possible, mut certain, mut is_open) = (Vec::new(), None, false);
        'search: for run in self.runs.iter().rev() {
            if run.sums == sums {
                certain = run.cells.get(&offsets).map(|(value, _)| *value);
                if certain.is_some() {
                    break;
                }
                continue;
            }
            if let Some(mut cases) = run.cases(&prover.arena, subscripts) {
                certain = cases.pop().map(|(_, value)| value);
                possible.extend(cases);
                break;
            }
            for (cell, value, _) in run.stores() {
                let same =
                    Cond::all(cell.into_iter().zip(subscripts).map(|(a, b)| a.equals(b.clone())));
                match prover.decide(facts, &same, prover.aliases == Aliases::Solved) {
                    Some(true) => {
                        certain = Some(value);
                        break 'search;
                    }
                    Some(false) => {}
                    None => {
                        is_open = true;
                        possible.push((same, value));
                    }
                }
            }
        }
        if is_open && prover.aliases == Aliases::Plain {
            prover.aliases = Aliases::Open;
        }
        let arena = &mut prover.arena;
        let oldest = certain.unwrap_or_else(|| arena.cell(self.base, subscripts, ty));
        possible.into_iter().rev().fold(oldest, |older, (same, value)| {
            let same = arena.truth(&same);
            arena.select(same, value, older)
        })
    }

    /// Whether the two were made by the same stores.
    pub fn is_same(&self, other: &Contents) -> bool {
        let same_values =
            |(a, b): (&Run, &Run)| a.cells.iter().all(|(at, (value, _))| b.cells[at].0 == *value);
        self.base == other.base
            && self.same_cells(other)
            && self.runs.iter().zip(&other.runs).all(same_values)
    }

    /// Proves that each cell of `target` refines the same cell here.
    pub fn is_refined_by(
        &self,
        target: &Contents,
        prover: &mut Prover,
        facts: &Facts,
        origin: &Origin,
    ) -> Attempt {
        if self.base != target.base && *prover.arena.node(self.base) != Node::Poison {
            return Err(Gap::at(Reason::Unproved(Equality::Buffers), origin));
        }
        let compare = |prover: &mut Prover, [source, target]: [Term; 2], origin| {
            prover.in_time()?;
            prover
                .refines(facts, source, target)
                .map_err(|why| Gap::at(Reason::Unproved(Equality::Values), origin).with(why.model))
        };
        if self.same_cells(target) {
            let outcome = self.runs.iter().zip(&target.runs).try_for_each(|(mine, theirs)| {
                theirs.cells.iter().try_for_each(|(at, (value, origin))| {
                    compare(prover, [mine.cells[at].0, *value], origin)
                })
            });
            // With several runs, a store that differs may have been overwritten.
            if outcome.is_ok() || self.runs.len() == 1 {
                return outcome;
            }
        }
        target.runs.iter().chain(&self.runs).flat_map(Run::stores).try_for_each(
            |(cell, value, origin)| {
                let ty = prover.arena.type_of(value);
                let values = [self, target].map(|contents| contents.read(prover, facts, &cell, ty));
                compare(prover, values, origin)
            },
        )
    }

    fn same_cells(&self, other: &Contents) -> bool {
        let same = |(a, b): (&Run, &Run)| {
            a.sums == b.sums
                && a.cells.len() == b.cells.len()
                && a.cells.keys().all(|at| b.cells.contains_key(at))
        };
        self.runs.len() == other.runs.len() && self.runs.iter().zip(&other.runs).all(same)
    }
}

impl Run {
    /// Each cell that the subscripts can name, with its value, if the run has stored to them all.
    /// That is how a loop reads a small vector whose lanes were set one by one.
    fn cases(&self, arena: &Arena, subscripts: &[Index]) -> Option<Vec<(Guard, Term)>> {
        self.sums.iter().all(|sum| *sum == 0.into()).then_some(())?;
        let ranges = subscripts.iter().map(|at| arena.range(at)).collect_vec();
        let mut sizes = ranges.iter().map(|it| it.high.saturating_sub(it.low).saturating_add(1));
        let count = sizes.try_fold(1, i128::checked_mul)?;
        (1..=self.cells.len() as i128).contains(&count).then_some(())?;
        let case = |cell: Vec<i128>| {
            let same = subscripts.iter().zip(&cell).map(|(at, value)| at.clone().equals(*value));
            Some((Cond::all(same), self.cells.get(&cell[..])?.0))
        };
        ranges.iter().map(|it| it.low..=it.high).multi_cartesian_product().map(case).collect()
    }

    fn stores(&self) -> impl Iterator<Item = (Vec<Index>, Term, &Origin)> {
        self.cells.iter().map(|(offsets, (value, origin))| {
            let cell = self.sums.iter().zip(offsets).map(|(sum, offset)| sum.clone() + *offset);
            (cell.collect(), *value, origin)
        })
    }
}

fn separate(subscripts: Vec<Index>) -> (Vec<Index>, Offsets) {
    let offsets: Offsets = subscripts.iter().map(Index::offset).collect();
    (
        subscripts
            .into_iter()
            .zip(&offsets)
            .map(|(subscript, offset)| subscript - *offset)
            .collect(),
        offsets,
    )
}
