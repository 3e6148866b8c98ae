//! The claims of a proof, and the guesses that close its cycles.
//!
//! A claim that comes back while it is being proved may be assumed. That is an induction on time:
//! every way back to it passes through a read, which leads to an earlier write.

use super::{
    DeadEnd, Traced,
    compare::{Comparison, Context},
    model::Id,
};
use crate::{ir::Term, solver::isl::Relation};

/// The rounds of a cycle after which a guess keeps only equalities.
const MAX_ROUNDS: usize = 6;

/// That one term of the target refines one of the source, at related iterations.
pub struct Claim {
    pub ids: [Id; 2],
    terms: [Term; 2],
    pub relation: Relation,
    is_open: bool,
    /// Its relation is a guess for all rounds of a cycle.
    is_widened: bool,
}

impl Comparison<'_> {
    /// Proves a claim unless it is already made.
    pub fn claim(&mut self, ids: [Id; 2], terms: [Term; 2], mut relation: Relation) -> Traced {
        let (mut known, mut open) = (None::<Relation>, None);
        for claim in
            self.claims.iter().filter(|claim| (claim.ids, claim.terms) == (ids, terms)).rev()
        {
            if relation.is_subset(&claim.relation)? {
                return Ok(());
            }
            open = open.or(claim.is_open.then_some(&claim.relation));
            known = Some(match known {
                Some(known) => known.or(&claim.relation)?,
                None => claim.relation.clone(),
            });
        }
        let mut is_widened = false;
        if let Some(open) = open {
            if relation.is_subset(&known.expect("an open claim is known"))? {
                return Ok(());
            }
            // The claim is on a cycle, so it needs to be stated for every round of it. A hull can
            // grow only a few times.
            is_widened = !self.is_widened_elsewhere(ids, terms);
            if is_widened {
                let hull = self.widen(ids, terms, [open, &relation])?;
                relation = self.within(ids, &hull)?;
            }
        }
        tracing::trace!(?ids, ?terms, ?relation, "claim");
        let position = self.claims.len();
        self.claims.push(Claim {
            ids,
            terms,
            relation: relation.clone(),
            is_open: true,
            is_widened,
        });
        let mut context = Context::new(ids, relation);
        let reordered = self.prover.thorough && self.by_reordering(&context, terms)?;
        let mut outcome = if reordered { Ok(()) } else { self.terms(&mut context, terms) };
        if matches!(outcome, Err(DeadEnd::Mismatch(..)))
            && self.prover.thorough
            && !self.differ_here(terms)
        {
            outcome = self.second_try(&mut context, terms, outcome);
        }
        self.claims[position].is_open = false;
        outcome
    }

    /// A guess at the pairs that all later rounds of a cycle reach, from those of the last two.
    fn widen(
        &self,
        ids: [Id; 2],
        terms: [Term; 2],
        [last, next]: [&Relation; 2],
    ) -> Traced<Relation> {
        let both = next.or(last)?;
        let hull = both.affine_hull()?;
        let is_round = |claim: &&Claim| claim.is_open && (claim.ids, claim.terms) == (ids, terms);
        // A cell is copied unchanged only until a round computes it, and that takes an inequality.
        let bounds = match self.claims.iter().filter(is_round).count() {
            _ if !self.copies(terms) => return Ok(hull),
            // The first round is often a partial tile, which would give the wrong slope.
            1 => return Ok(next.clone()),
            2 => both.convex_hull(),
            3..MAX_ROUNDS => both.widened_from(last),
            _ => return Ok(hull),
        };
        let guess = bounds.and_then(|bounds| hull.and(&bounds)).unwrap_or(hull);
        // A side that reaches no new iterations needs no guess.
        let keep_inputs = |guess: Relation, last: &Relation, next: &Relation| {
            if next.domain()?.is_subset(&last.domain()?)? {
                guess.with_inputs_of(last)
            } else {
                Ok(guess)
            }
        };
        let reversed = keep_inputs(guess, last, next)?.reverse()?;
        Ok(keep_inputs(reversed, &last.reverse()?, &next.reverse()?)?.reverse()?)
    }

    fn copies(&self, terms: [Term; 2]) -> bool {
        self.is_read(0, terms[0]) || self.is_read(1, terms[1])
    }

    /// Whether a claim that has come back can leave the guess to another on its cycle: one that has
    /// made it already, or one that computes where this one only moves a value. A hull here would
    /// mix a full tile with the last, or the lanes of a mask with the others.
    fn is_widened_elsewhere(&self, ids: [Id; 2], terms: [Term; 2]) -> bool {
        let open = self.claims.iter().rev().filter(|claim| claim.is_open);
        let mut cycle = open.take_while(|claim| (claim.ids, claim.terms) != (ids, terms));
        match self.copies(terms) {
            true => cycle.any(|claim| !self.copies(claim.terms)),
            false => cycle.any(|claim| claim.is_widened && !self.copies(claim.terms)),
        }
    }
}
