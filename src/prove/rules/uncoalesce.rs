//! Uncoalesce: a loop to `m * n` that divides its counter by `n` is a nest of two.
//!
//! Sound because `i * n + j` lists the same numbers in the same order, unless both `m` and `n` are
//! negative. The gate rules that out.

use super::{Rewrite, Site};
use crate::{
    ir::{Atom, Cond, Expr, Node, Term},
    prove::{
        arena::{Arena, Index},
        normal::{Loop, Step, Substitution, terms_of, walk},
    },
};
use itertools::Itertools;

pub fn uncoalesce(site: &mut Site) -> Option<Rewrite> {
    let flat = site.step.as_loop()?;
    if (flat.lower.as_constant(), flat.step.as_constant()) != (Some(0), Some(1)) {
        return None;
    }
    let factors = divisors(&site.prover.arena, flat)
        .into_iter()
        .filter_map(|n| Some((flat.upper.exact_div(&n)?, n)));
    // The innermost extent divides the others.
    let (m, n) = factors
        .reduce(|best, next| if next.1.exact_div(&best.1).is_some() { best } else { next })?;
    if !site.proves(&Cond::any([m.clone().at_least(0), n.clone().at_least(0)])) {
        return None;
    }
    let nest = Loop::new(&mut site.prover.arena, [0.into(), m, 1.into()], |arena, i| {
        let inner = Loop::new(arena, [0.into(), n.clone(), 1.into()], |arena, j| {
            let substitution = Substitution::of(flat.var, i * n.clone() + j.clone());
            substitution.knowing_remainder(j, n.clone()).steps(arena, &flat.body)
        });
        vec![site.step.doing(inner.into())]
    });
    Some(Rewrite::One(vec![site.step.doing(nest.into())]))
}

/// What the body divides the counter by.
fn divisors(arena: &Arena, flat: &Loop) -> Vec<Index> {
    let mut found = Vec::new();
    // Only a product can be split, which spares most loops the search.
    if flat.upper.as_leaf().is_some() {
        return found;
    }
    let mut search = |expr: &Index| quotients(expr, flat.var, &mut found);
    walk(&flat.body).for_each(|step: &Step| step.expressions(&mut search));
    for term in terms_of(arena, &flat.body) {
        if let Node::Affine(expr) = arena.node(term) {
            search(expr);
        }
    }
    found.into_iter().unique().collect()
}

fn quotients(expr: &Index, counter: Term, found: &mut Vec<Index>) {
    for factor in expr.terms().iter().flat_map(|(atom, _)| atom.factors()) {
        match factor {
            Atom::Floor(quotient) if quotient.0 == Expr::leaf(counter) => {
                found.push(quotient.1.clone())
            }
            Atom::Floor(quotient) => quotients(&quotient.0, counter, found),
            _ => {}
        }
    }
}
