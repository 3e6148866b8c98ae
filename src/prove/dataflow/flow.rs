//! Traces each read to the last write before it.
//!
//! The writes that come before a read fall into classes, each wholly later than the next: those
//! above it in the same iteration, those in earlier iterations of its innermost loop, those above
//! that loop, and so on outward. A read takes the lexicographically last write of the first class
//! that has one. Every root is filled before its first read, and that no read is left is checked.

use super::{
    model::{Definition, Id, Model, Statement, Write},
    space::Space,
};
use crate::{
    ir::{Cond, Expr, Term},
    prove::{arena::Arena, normal::Place},
    solver::isl::{Answer, Dim, GaveUp, Relation},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A write, and the map from the iterations of a read to those of the write that they see.
pub struct Source<'a> {
    pub write: &'a Write,
    pub map: Relation,
}

/// The flow of one program, computed on demand.
pub struct Flow<'a> {
    pub model: &'a Model,
    pub space: &'a Space,
    domains: FxHashMap<Id, Relation>,
    sources: FxHashMap<Term, Rc<[Source<'a>]>>,
}

impl<'a> Flow<'a> {
    pub fn new(model: &'a Model, space: &'a Space) -> Flow<'a> {
        Flow { model, space, domains: FxHashMap::default(), sources: FxHashMap::default() }
    }

    /// The iterations of a statement, as a relation without outputs.
    pub fn domain(&mut self, arena: &Arena, id: Id) -> Answer<Relation> {
        if !self.domains.contains_key(&id) {
            let statement = &self.model.statements[id];
            let domain = self.space.relation(arena, &statement.domain, &statement.dims, &[])?;
            self.domains.insert(id, domain.with_parameters_of(self.space.context(false))?.tidy());
        }
        Ok(self.domains[&id].clone())
    }

    pub fn sources(&mut self, arena: &Arena, var: Term) -> Answer<Rc<[Source<'a>]>> {
        if !self.sources.contains_key(&var) {
            let (id, Definition::Read(place)) = &self.model.definitions[&var] else {
                unreachable!("it is a read")
            };
            let sources = self.trace(arena, *id, place)?;
            self.sources.insert(var, sources.into());
        }
        Ok(self.sources[&var].clone())
    }

    /// The pairs of iterations in which the first statement runs before the second.
    pub fn order(&self, ids: [Id; 2]) -> Answer<Relation> {
        let [first, second] = ids.map(|id| &self.model.statements[id]);
        self.space.isl().relation(first.dims.len(), second.dims.len(), &precedes(first, second))
    }

    fn trace(&mut self, arena: &Arena, id: Id, place: &Place) -> Answer<Vec<Source<'a>>> {
        let (model, mut found) = (self.model, Vec::<Source>::new());
        let read = &model.statements[id];
        let mut untraced = self.domain(arena, id)?;
        for (order, writes) in classes(model, read, &model.writes[&place.root]) {
            let mut candidates = Vec::new();
            for write in writes {
                let dims = &model.statements[write.id].dims;
                let same_cell =
                    place.subscripts.iter().zip(&write.subscripts).map(|(mine, theirs)| {
                        Some(
                            self.space
                                .index(arena, mine, &read.dims, &[])?
                                .equals(self.space.index(arena, theirs, &[], dims)?),
                        )
                    });
                let cond = Cond::all(
                    same_cell
                        .chain([Some(order.clone())])
                        .collect::<Option<Vec<_>>>()
                        .ok_or(GaveUp)?,
                );
                let pairs = self.space.isl().relation(read.dims.len(), dims.len(), &cond)?;
                if pairs.is_empty()? {
                    continue;
                }
                let pairs = pairs
                    .with_inputs_of(&untraced)?
                    .with_outputs_in(&self.domain(arena, write.id)?)?;
                if !pairs.is_empty()? {
                    candidates.push(Source { write, map: pairs.last()? });
                }
            }
            if candidates.is_empty() {
                continue;
            }
            for Source { write, map } in self.latest(candidates)? {
                untraced = untraced.minus(&map.domain()?)?;
                match found.iter_mut().find(|known| known.write.id == write.id) {
                    Some(known) => known.map = known.map.or(&map)?,
                    None => found.push(Source { write, map }),
                }
            }
            if untraced.is_empty()? {
                break;
            }
        }
        if untraced.is_empty()? { Ok(found) } else { Err(GaveUp) }
    }

    /// Keeps of each candidate the part where no other is later.
    fn latest(&self, candidates: Vec<Source<'a>>) -> Answer<Vec<Source<'a>>> {
        let mut winners = Vec::new();
        for candidate in &candidates {
            let mut map = candidate.map.clone();
            for rival in candidates.iter().filter(|rival| rival.write.id != candidate.write.id) {
                let later = self.order([candidate.write.id, rival.write.id])?;
                map = map.minus(&map.and(&rival.map.then(&later.reverse()?)?)?)?;
            }
            if !map.is_empty()? {
                winners.push(Source { write: candidate.write, map });
            }
        }
        Ok(winners)
    }
}

/// The classes of writes before a read, the latest first, each with the condition on iterations.
fn classes<'a>(
    model: &Model,
    read: &Statement,
    writes: &'a [Write],
) -> Vec<(Cond<Dim>, Vec<&'a Write>)> {
    let at = |write: &Write| &model.statements[write.id];
    let mut classes = Vec::new();
    for depth in (0..=read.depth()).rev() {
        let above = writes.iter().rev().filter(|w| {
            at(w).shared_depth(read) == depth && at(w).position[depth] < read.position[depth]
        });
        for (_, step) in &above.chunk_by(|write| at(write).position[depth]) {
            classes.push((same_iteration(depth), step.collect()));
        }
        if let Some(level) = depth.checked_sub(1) {
            let earlier = Expr::leaf(Dim::Out(level)).below(Expr::leaf(Dim::In(level)));
            let inside = writes.iter().filter(|write| at(write).shared_depth(read) >= depth);
            classes.push((Cond::all([same_iteration(level), earlier]), inside.collect()));
        }
    }
    classes
}

/// That an iteration of `first`, the input, runs before one of `second`.
fn precedes(first: &Statement, second: &Statement) -> Cond<Dim> {
    let depth = first.shared_depth(second);
    let by_loop = (0..depth).map(|level| {
        Cond::all([
            same_iteration(level),
            Expr::leaf(Dim::In(level)).below(Expr::leaf(Dim::Out(level))),
        ])
    });
    let by_text = (first.position[depth] < second.position[depth]).then(|| same_iteration(depth));
    Cond::any(by_loop.chain(by_text))
}

pub fn same_iteration(depth: usize) -> Cond<Dim> {
    Cond::all(
        (0..depth).map(|level| Expr::leaf(Dim::In(level)).equals(Expr::leaf(Dim::Out(level)))),
    )
}
