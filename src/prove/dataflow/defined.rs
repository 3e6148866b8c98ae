//! Shows that the target is defined wherever the source is.
//!
//! An affine check fails for a set of parameters, and the source must fail for those too. Any other
//! check must be one that the source makes as well, at some iteration. Either way the source must get
//! there before any place at which the program may end and which the target has yet to pass.

use super::{
    DeadEnd, Traced,
    compare::{Comparison, Context},
    flow::same_iteration,
    model::{Check, Id},
    space::is_static_guard,
};
use crate::{
    ir::{Cond, Expr, Term},
    prove::{
        arena::{Guard, Variance},
        facts::has_large_number,
        prover::Gap,
    },
    reason::Reason,
    solver::isl::{Dim, Relation},
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// By the position of a check of the source, the parameters at which it fails.
pub type Excuses = FxHashMap<usize, Option<Relation>>;

impl Comparison<'_> {
    pub fn target_is_defined(&mut self) -> Traced {
        let model = self.flows[1].model;
        let distinct = model
            .checks
            .iter()
            .unique_by(|check| (&check.guard, &model.statements[check.id].domain));
        for check in distinct {
            let open = match self.violations(1, check)? {
                Some(violations) => Some(violations),
                None => {
                    let rivals = self.flows[0].model.checks.iter();
                    let in_time = rivals.filter(|rival| rival.stops.most <= check.stops.least);
                    self.unmatched_iterations(check, in_time, &mut |_, _| Ok(()))?
                }
            };
            if let Some(open) = open
                && let Some(failing) = self.subtract_excuses(open.parameters()?, Some(check))?
            {
                let origin =
                    model.statements[check.id].origin.as_ref().expect("a check has an origin");
                let gap = Gap::at(Reason::MayBeUndefined(check.failure), origin);
                return Err(DeadEnd::Mismatch(gap, Some(failing)));
            }
        }
        Ok(())
    }

    /// The part of a relation for which the source may be defined, if there is any.
    pub fn unexcused(&mut self, relation: &Relation) -> Traced<Option<Relation>> {
        let parameters = self.subtract_excuses(relation.parameters()?, None)?;
        Ok(parameters.map(|parameters| relation.with_parameters_of(&parameters)).transpose()?)
    }

    fn subtract_excuses(
        &mut self,
        mut parameters: Relation,
        like: Option<&Check>,
    ) -> Traced<Option<Relation>> {
        let checks = &self.flows[0].model.checks;
        // A check on the same sizes is most likely the excuse, and one is much cheaper than many.
        let sizes = like.map(|check| self.fixed_leaves(&check.guard));
        let passed = like.map_or(0, |check| check.stops.least);
        let in_time = (0..checks.len()).filter(|at| checks[*at].stops.most <= passed);
        let (likely, others): (Vec<_>, Vec<_>) =
            in_time.partition(|at| Some(self.fixed_leaves(&checks[*at].guard)) == sizes);
        for at in likely.into_iter().chain(others) {
            if parameters.is_empty()? {
                return Ok(None);
            }
            if !self.excuses.contains_key(&at) {
                let violations = self.violations(0, &checks[at])?;
                let violations =
                    violations.map(|violations| violations.parameters()).transpose()?;
                self.excuses.insert(at, violations);
            }
            if let Some(excuse) = &self.excuses[&at] {
                if parameters.is_subset(excuse)? {
                    return Ok(None);
                }
                parameters = parameters.minus(excuse)?;
            }
        }
        let parameters = parameters.with_parameters_of(self.space.context(true))?;
        Ok((!parameters.is_empty()?).then_some(parameters))
    }

    fn fixed_leaves(&self, guard: &Guard) -> FxHashSet<Term> {
        let mut leaves = FxHashSet::default();
        guard.visit(&mut |leaf| {
            leaves.extend((self.prover.arena.variance(leaf) == Variance::Fixed).then_some(leaf))
        });
        leaves
    }

    /// The iterations at which a check fails, if it is affine.
    pub fn violations(&mut self, side: usize, check: &Check) -> Traced<Option<Relation>> {
        let arena = &self.prover.arena;
        if !is_static_guard(arena, &check.guard) {
            return Ok(None);
        }
        let dims = &self.flows[side].model.statements[check.id].dims;
        let violations = self.space.relation(arena, &!arena.settle(&check.guard), dims, &[])?;
        let violations = violations.and(&self.flows[side].domain(arena, check.id)?)?;
        let large = side == 1 && has_large_number(&check.guard);
        Ok(Some(violations.with_parameters_of(self.space.context(large))?))
    }

    /// The iterations of a check of the target that are not known to repeat one of the `rivals` in the
    /// source. `matched` is told of each relation that was proved.
    pub fn unmatched_iterations<'c>(
        &mut self,
        check: &Check,
        rivals: impl Iterator<Item = &'c Check>,
        matched: &mut dyn FnMut(&Check, &Relation) -> Traced,
    ) -> Traced<Option<Relation>> {
        let target = self.flows[1].model;
        let facts = self.facts.with(&target.statements[check.id].domain);
        if self.prover.implies(&facts, &check.guard) {
            return Ok(None);
        }
        let mut open = self.flows[1].domain(&self.prover.arena, check.id)?;
        for rival in rivals.filter(|rival| rival.failure == check.failure) {
            if is_static_guard(&self.prover.arena, &rival.guard) {
                continue;
            }
            let ids = [rival.id, check.id];
            let terms = [rival, check].map(|check| self.prover.arena.truth(&check.guard));
            for guess in self.guess_relations(ids)? {
                let relation = self.within(ids, &guess)?.with_outputs_in(&open)?;
                if relation.is_empty()? {
                    continue;
                }
                let mut context = Context::new(ids, relation.clone());
                match self.attempt(&mut context, |this, context| this.terms(context, terms)) {
                    Ok(()) => open = open.minus(&relation.reverse()?.domain()?)?,
                    Err(DeadEnd::Mismatch(..)) => continue,
                    Err(end) => return Err(end),
                }
                matched(rival, &relation)?;
                if open.is_empty()? {
                    return Ok(None);
                }
            }
        }
        Ok(self.prover.holds(&facts, &check.guard).is_err().then_some(open))
    }

    /// Ways in which the iterations of two checks may correspond: as those of the statements in
    /// their loops did, level by level, or by the ranges of their counters.
    fn guess_relations(&self, ids: [Id; 2]) -> Traced<Vec<Relation>> {
        let checks = self.statements(ids);
        let [inputs, outputs] = checks.map(|check| check.depth());
        let mut guesses: Vec<Relation> = Vec::new();
        for claim in self.claims.iter().rev() {
            let claimed = self.statements(claim.ids);
            if (0..2).all(|side| claimed[side].shared_depth(checks[side]) == checks[side].depth()) {
                let guess = claim.relation.resize(inputs, outputs)?.affine_hull()?;
                if !guesses.iter().any(|known| guess.is_subset(known).unwrap_or(false)) {
                    guesses.push(guess);
                }
            }
        }
        let same = same_iteration(inputs.min(outputs));
        guesses.push(self.space.isl().relation(inputs, outputs, &same)?);
        let range = |counter: &Term| self.prover.arena.range(&Expr::leaf(*counter));
        let mut free = Vec::from_iter(checks[1].dims.iter().map(range).enumerate());
        let alike = checks[0].dims.iter().enumerate().filter_map(|(level, counter)| {
            let at = free.iter().position(|(_, other)| *other == range(counter))?;
            Some(Expr::leaf(Dim::In(level)).equals(Expr::leaf(Dim::Out(free.remove(at).0))))
        });
        guesses.push(self.space.isl().relation(inputs, outputs, &Cond::all(alike))?);
        Ok(guesses)
    }
}
