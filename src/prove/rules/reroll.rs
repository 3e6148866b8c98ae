//! Re-roll: a loop whose body is k shifted copies is a loop over one copy, with a kth of the step.
//!
//! Sound because the body is proved to do what k iterations of the new loop do, and the new loop
//! has exactly k times as many iterations. The work is linear in the size of the body.

use super::{Rewrite, Site};
use crate::{
    ir::{Expr, Term},
    prove::{
        arena::{Arena, Index},
        normal::{Action, Loop, Step, terms_of},
    },
};
use num_integer::Integer;
use rustc_hash::FxHashSet;

/// How many factors are guessed for one loop.
const MAX_GUESSES: usize = 4;

/// How much longer than the old body its k copies may be. Passes merge what the copies share.
const MAX_GROWTH: usize = 8;

pub fn reroll(site: &mut Site) -> Option<Rewrite> {
    let unrolled = site.step.as_loop()?;
    let weights = unrolled.step.terms().iter().map(|(_, weight)| weight);
    let stride = weights.fold(unrolled.step.offset(), |common, weight| common.gcd(weight));
    if stride < 2 {
        return None;
    }
    // A remainder loop shows one copy even after the copies have been simplified together.
    if let Some(remainder) = site.next.and_then(Step::as_loop)
        && let Some(factor @ 2..) =
            unrolled.step.exact_div(&remainder.step).and_then(|k| k.as_constant())
        && site.proves(&remainder.lower.clone().equals(unrolled.upper.clone()))
        && let Some(rewrite) = try_copy(site, unrolled, remainder, factor)
    {
        return Some(rewrite);
    }
    let shape = Shape::of(&site.prover.arena, &unrolled.body);
    let common = shape.parts().fold(0, |common, count| common.gcd(&count));
    let factors = (2..=common).rev().filter(|k| common % k == 0 && stride % *k as i128 == 0);
    factors.take(MAX_GUESSES).find_map(|factor| {
        let body = shape.first_copy(&site.prover.arena, factor);
        let step = unrolled.step.exact_div(&Expr::constant(factor as i128))?;
        let (var, lower, upper) = (unrolled.var, 0.into(), 0.into());
        let copy = Loop { var, lower, upper, step, body, parallel: None };
        try_copy(site, unrolled, &copy, factor as i128)
    })
}

/// Tries the body and the step of `copy`.
fn try_copy(site: &mut Site, unrolled: &Loop, copy: &Loop, factor: i128) -> Option<Rewrite> {
    let length = |counted: &Loop| crate::prove::normal::walk(&counted.body).count() as i128;
    if factor.checked_mul(length(copy).max(1))? > length(unrolled) * MAX_GROWTH as i128 {
        return None;
    }
    let counter: Index = Expr::leaf(unrolled.var);
    let at = |position| counter.clone() + copy.step.clone() * position;
    let mut copies = Vec::with_capacity(factor as usize * copy.body.len());
    (0..factor)
        .for_each(|position| copies.extend(copy.body_at(&mut site.prover.arena, at(position))));
    if !site.can_replace(&unrolled.domain(), &unrolled.body, &copies) {
        return None;
    }
    let mut upper = unrolled.lower.clone() + unrolled.trips() * unrolled.step.clone();
    if site.proves(&upper.clone().equals(unrolled.upper.clone())) {
        upper = unrolled.upper.clone();
    } else if !site.fits([&unrolled.lower, &upper]) {
        return None;
    }
    let rolled =
        copy.over(&mut site.prover.arena, [unrolled.lower.clone(), upper, copy.step.clone()]);
    Some(Rewrite::One(vec![site.step.doing(rolled.into())]))
}

/// The parts of a body that each copy adds equally many of.
struct Shape<'a> {
    body: &'a [Step],
    /// The positions of the stores, loops and other steps with an effect.
    effects: Vec<usize>,
    /// The stores of carried values, each with the terms between it and its load, in order.
    chains: Vec<(&'a Step, Vec<Term>)>,
}

impl<'a> Shape<'a> {
    fn of(arena: &Arena, body: &'a [Step]) -> Shape<'a> {
        let chain = |step: &'a Step| {
            let Action::Store { place, value } = &step.action else { return None };
            let is_carried = arena.is_local(place.root) && place.subscripts.is_empty();
            let mut accesses = body.iter().filter(|other| {
                other.reads() == [place.root] || other.writes() == Some(place.root)
            });
            let (load, store) = is_carried.then(|| accesses.next().zip(accesses.next()))??;
            let mut tainted =
                FxHashSet::from_iter([load.defines().filter(|_| std::ptr::eq(store, step))?]);
            let mut links = arena.terms().reachable([*value]);
            links.retain(|&term| {
                arena.node(term).operands().iter().any(|o| tainted.contains(o))
                    && tainted.insert(term)
            });
            Some((step, links))
        };
        let chains: Vec<_> = body.iter().rev().map_while(chain).collect();
        let has_effect =
            |at: &usize| !matches!(body[*at].action, Action::Load { .. } | Action::Require { .. });
        Shape { body, effects: (0..body.len() - chains.len()).filter(has_effect).collect(), chains }
    }

    fn parts(&self) -> impl Iterator<Item = usize> {
        self.chains.iter().map(|(_, links)| links.len()).chain([self.effects.len()])
    }

    fn first_copy(&self, arena: &Arena, factor: usize) -> Vec<Step> {
        let shorten = |(step, links): &(&Step, Vec<Term>)| {
            let Action::Store { place, .. } = &step.action else {
                unreachable!("a chain ends in a store")
            };
            let value = *links.get((links.len() / factor).checked_sub(1)?)?;
            Some(step.doing(Action::Store { place: place.clone(), value }))
        };
        let stores: Vec<_> = self.chains.iter().rev().filter_map(shorten).collect();
        let needed: FxHashSet<_> = terms_of(arena, &stores).into_iter().collect();
        let last_load = self
            .body
            .iter()
            .rposition(|step| step.defines().is_some_and(|var| needed.contains(&var)));
        let last_effect = self.effects[..self.effects.len() / factor].last().copied();
        let end = last_load.max(last_effect).map_or(0, |at| at + 1);
        self.body[..end].iter().cloned().chain(stores).collect()
    }
}
