//! Flattens a reduction into the multiset of its summands, for an associative and commutative op.
//!
//! The partial sums under a root are guessed by widening, and then checked: each is used exactly
//! once, by the root or by another of them. A user runs later than what it uses, so each is joined
//! to the root by exactly one path, and each summand counts once.

use super::{
    Traced,
    flow::Flow,
    model::{Definition, Id},
};
use crate::{
    ir::{Flags, Node, Op, Term},
    prove::arena::Arena,
    solver::isl::Relation,
};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// The most terms that one flattening may visit.
const MAX_VISITS: usize = 2048;

/// A term at some iterations of a statement.
#[derive(Clone)]
pub struct Summand {
    pub id: Id,
    pub term: Term,
    /// From each root to the iterations that belong to it.
    pub relation: Relation,
}

pub struct Flattener<'a, 'b> {
    pub arena: &'b mut Arena,
    pub flow: &'b mut Flow<'a>,
    pub op: Op,
    /// Which flags an op may have and still be part of the reduction.
    pub accepts: &'b dyn Fn(Flags) -> bool,
    /// The one statement and term that are partial sums, if no other may be.
    pub only: Option<(Id, Term)>,
    /// The flags that all its ops had.
    pub common: Flags,
    pub visits: usize,
}

/// What one partial sum is made of.
#[derive(Default)]
struct Parts {
    summands: Vec<Summand>,
    partial_sums: Vec<Summand>,
    /// Some partial sum is used twice.
    shared: bool,
}

impl Flattener<'_, '_> {
    /// The summands of `root`, or `None` if they cannot be counted.
    pub fn flatten(&mut self, root: &Summand) -> Traced<Option<Vec<Summand>>> {
        let mut guesses: IndexMap<(Id, Term), Relation> = IndexMap::new();
        let mut pending = vec![root.clone()];
        while let Some(sum) = pending.pop().filter(|_| self.visits < MAX_VISITS) {
            let mut parts = Parts::default();
            self.expand(sum, &mut parts)?;
            for mut part in parts.partial_sums {
                if let Some(known) = guesses.get(&(part.id, part.term)) {
                    if part.relation.is_subset(known)? {
                        continue;
                    }
                    let earlier =
                        root.relation.then(&self.flow.order([part.id, root.id])?.reverse()?)?;
                    let hull = part.relation.or(known)?.affine_hull()?.and(&earlier)?;
                    part.relation =
                        hull.with_outputs_in(&self.flow.domain(self.arena, part.id)?)?;
                }
                guesses.insert((part.id, part.term), part.relation.clone());
                pending.push(part);
            }
        }
        let mut parts = Parts::default();
        let sums = guesses.iter().map(|(&(id, term), relation)| Summand {
            id,
            term,
            relation: relation.clone(),
        });
        sums.chain([root.clone()]).try_for_each(|sum| self.expand(sum, &mut parts))?;
        for part in &parts.partial_sums {
            match guesses.get_mut(&(part.id, part.term)) {
                Some(unused) if part.relation.is_subset(unused)? => {
                    *unused = unused.minus(&part.relation)?
                }
                _ => return Ok(None),
            }
        }
        for unused in guesses.values() {
            if !unused.is_empty()? {
                return Ok(None);
            }
        }
        Ok((!parts.shared && self.visits < MAX_VISITS).then_some(parts.summands))
    }

    fn expand(&mut self, sum: Summand, parts: &mut Parts) -> Traced {
        let mut pending = vec![sum];
        while let Some(sum) = pending.pop().filter(|_| self.visits < MAX_VISITS) {
            self.visits += 1;
            match self.arena.node(sum.term).clone() {
                Node::Op { op, flags, operands }
                    if op == self.op
                        && (self.accepts)(flags)
                        && self.may_open(sum.id, sum.term) =>
                {
                    self.common &= flags;
                    pending.extend(operands.iter().map(|&term| Summand { term, ..sum.clone() }));
                }
                Node::Op { op: Op::Select, operands, .. } => {
                    let Some(cases) = self.flow.cases(self.arena, sum.id, operands[0])? else {
                        parts.summands.push(sum);
                        continue;
                    };
                    for (case, &term) in cases.iter().zip(&operands[1..]) {
                        pending.push(Summand {
                            id: sum.id,
                            term,
                            relation: sum.relation.with_outputs_in(case)?,
                        });
                    }
                }
                _ => self.read(sum, parts)?,
            }
        }
        Ok(())
    }

    /// Follows a read where it sees a partial sum. Anywhere else the term is a summand.
    fn read(&mut self, mut sum: Summand, parts: &mut Parts) -> Traced {
        for (write, map) in self.flow.seen_from(self.arena, sum.id, sum.term)? {
            let relation = sum.relation.then(&map)?;
            if self.may_open(write.id, write.value)
                && !relation.is_empty()?
                && self.is_sum(write.value, &mut FxHashSet::default())?
            {
                parts.shared |= !sum.relation.is_injective_under(&map)?;
                parts.partial_sums.push(Summand { id: write.id, term: write.value, relation });
                sum.relation = sum.relation.minus(&sum.relation.with_outputs_in(&map)?)?;
            }
        }
        if !sum.relation.is_empty()? {
            parts.summands.push(sum);
        }
        Ok(())
    }

    fn may_open(&self, id: Id, term: Term) -> bool {
        self.only.is_none_or(|only| only == (id, term))
    }

    /// Whether a value may be made by the op, or be a copy of one that is.
    fn is_sum(&mut self, term: Term, seen: &mut FxHashSet<Term>) -> Traced<bool> {
        let options = match (self.arena.node(term), self.flow.model.definitions.get(&term)) {
            _ if !seen.insert(term) => return Ok(false),
            (Node::Op { op: Op::Select, operands, .. }, _) => operands[1..].to_vec(),
            (Node::Op { op, .. }, _) => return Ok(*op == self.op),
            (_, Some((_, Definition::Read(_)))) => self
                .flow
                .sources(self.arena, term)?
                .iter()
                .map(|source| source.write.value)
                .collect(),
            _ => return Ok(false),
        };
        options.into_iter().try_fold(false, |found, option| Ok(found || self.is_sum(option, seen)?))
    }
}
