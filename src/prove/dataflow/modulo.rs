//! Compares expressions that differ in shape, modulo the e-graph and Z3.
//!
//! Loaded values that agree are replaced by one variable, and so are counters that the relation
//! ties together. What is left is a question about scalars alone.

use super::{
    DeadEnd, Traced,
    compare::{Comparison, Context},
};
use crate::{
    ir::{Expr, Node, Term},
    limits::with_stack,
    prove::{
        arena::{Guard, Index, Variance},
        normal::Substitution,
    },
    solver::isl::Dim,
};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The most pairs of loaded values that one comparison may try.
const MAX_PAIRS: usize = 256;

/// The most parts of a term that is followed through a read. It grows in each round of a cycle.
const MAX_FOLLOWED: usize = 32;

/// The most points at which a guard is evaluated. An image of 256 by 256 has so many.
const MAX_POINTS: i128 = 1 << 16;

impl Comparison<'_> {
    /// Whether two terms differ at their tops, and one of them is computed here.
    pub fn differ_here(&self, terms: [Term; 2]) -> bool {
        let is_loaded = |side: usize| self.definition(side, terms[side]).is_some();
        self.same_function(terms).is_none() && !(is_loaded(0) && is_loaded(1))
    }

    /// Tries the costly ways to overcome the mismatch in `outcome`.
    pub fn second_try(
        &mut self,
        context: &mut Context,
        terms: [Term; 2],
        outcome: Traced,
    ) -> Traced {
        if self.is_read(0, terms[0]) && self.is_read(1, terms[1]) {
            return outcome;
        }
        let Some(relation) = self.unexcused(&context.relation)? else { return Ok(()) };
        let mut context = Context::new(context.ids, relation);
        if let Some(parts) = self.lone_read(terms)
            && self.attempt(&mut context, |this, context| this.reads(context, terms, parts)).is_ok()
        {
            return Ok(());
        }
        match (self.attempt(&mut context, |this, context| this.by_values(context, terms)), outcome)
        {
            (Err(DeadEnd::Mismatch(gap, _)), Err(first)) if gap.model.is_empty() => Err(first),
            (second, _) => second,
        }
    }

    /// The terms, of which one is replaced by the read of an integer that alone makes it vary. The
    /// other reads nothing, as when a pass has fused the op that makes a subscript into a gather.
    fn lone_read(&self, terms: [Term; 2]) -> Option<[Term; 2]> {
        let arena = &self.prover.arena;
        let varies = |part: &&Term| {
            matches!(arena.node(**part), Node::Var { .. })
                && arena.variance(**part) != Variance::Fixed
        };
        let parts = terms.map(|term| arena.terms().reachable([term]));
        let reads = |side: &usize| parts[*side].iter().any(|part| self.is_read(*side, *part));
        let side = (0..2).filter(reads).exactly_one().ok()?;
        let read = *parts[side].iter().filter(varies).exactly_one().ok()?;
        let mut found = terms;
        found[side] = read;
        (read != terms[side] && arena.is_narrow(read) && parts[side].len() <= MAX_FOLLOWED)
            .then_some(found)
    }

    fn by_values(&mut self, context: &mut Context, terms: [Term; 2]) -> Traced {
        let mut substitution = Substitution::default();
        let widths = terms.map(|term| self.prover.arena.type_of(term).width());
        if widths[0] != widths[1] {
            return Err(self.mismatch(context, context.relation.clone()));
        }
        self.unite_loads(context, terms, &mut substitution)?;
        self.unite_counters(context, &mut substitution)?;
        let statements = self.statements(context.ids);
        let arena = &mut self.prover.arena;
        let [source, target] = terms.map(|term| substitution.term(arena, term));
        let mut facts = self.facts.clone();
        statements
            .iter()
            .for_each(|statement| facts.add(&substitution.guard(arena, &statement.domain)));
        self.prover.refines(&facts, source, target).map_err(|why| {
            match self.mismatch(context, context.relation.clone()) {
                DeadEnd::Mismatch(gap, failing) => DeadEnd::Mismatch(gap.with(why.model), failing),
                end => end,
            }
        })
    }

    /// Gives one variable to each group in which every load of the target refines every load of the
    /// source. The variable stands for the most defined of the source's.
    fn unite_loads(
        &mut self,
        context: &mut Context,
        terms: [Term; 2],
        substitution: &mut Substitution,
    ) -> Traced {
        let [sources, targets] = [0, 1].map(|side| {
            let mut leaves = self.prover.arena.terms().reachable([terms[side]]);
            let arena = &self.prover.arena;
            let is_cell = |leaf| {
                arena.variance(leaf) == Variance::Iteration
                    && matches!(arena.node(leaf), Node::Apply { .. })
            };
            leaves.retain(|leaf| self.definition(side, *leaf).is_some() || is_cell(*leaf));
            leaves
        });
        let mut groups: IndexMap<Vec<Term>, Vec<Term>> = IndexMap::new();
        for &source in sources.iter().take(MAX_PAIRS / targets.len().max(1)) {
            let mut partners = Vec::new();
            for &target in &targets {
                if [source, target] != terms
                    && self.prover.arena.type_of(source) == self.prover.arena.type_of(target)
                {
                    match with_stack(|| self.terms(context, [source, target])) {
                        Ok(()) => partners.push(target),
                        Err(DeadEnd::Mismatch(..)) => {}
                        Err(end) => return Err(end),
                    }
                }
            }
            groups.entry(partners).or_default().push(source);
        }
        let mut taken = FxHashSet::default();
        for (targets, sources) in groups {
            if !targets.is_empty() && targets.iter().all(|target| !taken.contains(target)) {
                let ty = self.prover.arena.type_of(sources[0]);
                let poison = sources.iter().all(|source| self.prover.arena.may_be_poison(*source));
                let shared = self.prover.arena.var(ty, Variance::Data, poison);
                sources.iter().chain(&targets).for_each(|load| substitution.bind(*load, shared));
                taken.extend(targets);
            }
        }
        Ok(())
    }

    /// Whether a guard that is not affine fails at each point, where its counters have few.
    pub fn is_never_true(&mut self, context: &Context, guard: &Guard) -> Traced<bool> {
        let mut substitution = Substitution::default();
        self.unite_counters(context, &mut substitution)?;
        let guard = substitution.guard(&mut self.prover.arena, guard);
        let mut ranges = IndexMap::new();
        guard
            .visit(&mut |leaf| _ = ranges.insert(leaf, self.prover.arena.range(&Expr::leaf(leaf))));
        let points = ranges.values().try_fold(1i128, |points, range| {
            points.checked_mul(range.high.checked_sub(range.low)?.checked_add(1)?)
        });
        let are_counters = ranges.keys().all(|leaf| self.prover.arena.is_induction_variable(*leaf));
        if !are_counters || points.is_none_or(|points| points > MAX_POINTS) {
            return Ok(false);
        }
        let mut points =
            ranges.values().map(|range| range.low..=range.high).multi_cartesian_product();
        Ok(points.all(|point| {
            guard.evaluate(&mut |leaf| Some(point[ranges.get_index_of(&leaf)?])) == Some(false)
        }))
    }

    /// Solves the equalities of the relation for as many counters as it can, the target's first.
    fn unite_counters(&mut self, context: &Context, substitution: &mut Substitution) -> Traced {
        let mut solved: Vec<(Dim, Expr<Dim>)> = Vec::new();
        let replace = |expr: &Expr<Dim>, (dim, value): &(Dim, Expr<Dim>)| {
            expr.map(&mut |leaf| if leaf == *dim { value.clone() } else { Expr::leaf(leaf) })
        };
        for zero in context.relation.equalities()? {
            let zero = solved.iter().fold(zero, |zero, solution| replace(&zero, solution));
            let unit = zero.terms().iter().rev().find(|(_, weight)| weight.abs() == 1);
            let Some((dim, weight)) = unit
                .and_then(|(atom, weight)| Some((Expr::from(atom.clone()).as_leaf()?, *weight)))
            else {
                continue;
            };
            if !matches!(dim, Dim::Parameter(_)) {
                let solution = (dim, Expr::leaf(dim) - zero * weight);
                solved.iter_mut().for_each(|(_, value)| *value = replace(value, &solution));
                solved.push(solution);
            }
        }
        let [source, target] = self.statements(context.ids);
        let mut index = |dim| -> Index {
            match dim {
                Dim::Parameter(at) => self.space.parameter(at),
                Dim::In(at) => Expr::leaf(source.dims[at]),
                Dim::Out(at) => Expr::leaf(target.dims[at]),
            }
        };
        for (dim, value) in solved {
            substitution.bind_counter(
                index(dim).as_leaf().expect("it is a counter"),
                value.map(&mut index),
            );
        }
        Ok(())
    }
}
