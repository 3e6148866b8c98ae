//! Finds the iterations at which a term is a known constant, such as the lanes of a mask.

use super::{
    flow::Flow,
    model::{Definition, Id, Write},
};
use crate::{
    ir::{Cond, Node, Op, Scalar, Term},
    prove::arena::{Arena, Variance},
    solver::isl::{Answer, Relation},
};

/// How many copies through memory and selects are followed.
const MAX_DEPTH: usize = 5;

impl<'a> Flow<'a> {
    /// If `term` is a read, each write that it sees, with the map from the iterations of `id`.
    pub fn seen_from(
        &mut self,
        arena: &Arena,
        id: Id,
        term: Term,
    ) -> Answer<Vec<(&'a Write, Relation)>> {
        if !matches!(self.model.definitions.get(&term), Some((_, Definition::Read(_)))) {
            return Ok(Vec::new());
        }
        let inputs = self.model.statements[id].dims.len();
        let sources = self.sources(arena, term)?;
        sources
            .iter()
            .map(|source| Ok((source.write, source.map.resize(inputs, source.map.outputs()?)?)))
            .collect()
    }

    /// Iterations of `id` at which `term` is certainly `constant`.
    pub fn equal_to(
        &mut self,
        arena: &mut Arena,
        id: Id,
        term: Term,
        constant: Term,
    ) -> Answer<Relation> {
        self.search(arena, id, [term, constant], MAX_DEPTH)
    }

    /// The iterations at which an `i1` is true and those at which it is false, if that is all of them.
    pub fn cases(
        &mut self,
        arena: &mut Arena,
        id: Id,
        cond: Term,
    ) -> Answer<Option<[Relation; 2]>> {
        let [yes, no] = [1, 0].map(|truth| arena.int(truth, Scalar::BOOL));
        let cases = [self.equal_to(arena, id, cond, yes)?, self.equal_to(arena, id, cond, no)?];
        Ok(self.domain(arena, id)?.is_subset(&cases[0].or(&cases[1])?)?.then_some(cases))
    }

    fn search(
        &mut self,
        arena: &mut Arena,
        id: Id,
        [term, constant]: [Term; 2],
        depth: usize,
    ) -> Answer<Relation> {
        let dims = &self.model.statements[id].dims;
        let is_index = arena.is_narrow(term)
            && arena.variance(term) != Variance::Data
            && !arena.may_be_poison(term);
        let equal = match arena.as_int(constant) {
            Some(value) if is_index && arena.type_of(term) == Scalar::BOOL => {
                if value == 0 {
                    !arena.truth_of(term)
                } else {
                    arena.truth_of(term)
                }
            }
            _ => Cond::from(term == constant),
        };
        let equal = self.space.guard(arena, &equal, dims, &[]).unwrap_or(false.into());
        let mut found = self.space.isl().relation(dims.len(), 0, &equal)?;
        let Some(depth) = depth.checked_sub(1) else { return Ok(found) };
        for (write, map) in self.seen_from(arena, id, term)? {
            let stored = self.search(arena, write.id, [write.value, constant], depth)?;
            found = found.or(&map.then(&stored)?)?;
        }
        if let Node::Op { op: Op::Select, operands, .. } = arena.node(term).clone() {
            for (truth, arm) in [(1, operands[1]), (0, operands[2])] {
                let truth = arena.int(truth, Scalar::BOOL);
                let chosen = self.search(arena, id, [operands[0], truth], depth)?;
                found =
                    found.or(&chosen.and(&self.search(arena, id, [arm, constant], depth)?)?)?;
            }
        }
        Ok(found)
    }
}
