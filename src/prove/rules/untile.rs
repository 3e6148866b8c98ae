//! Untile: a loop over tiles and the loop over each tile's points are one loop.
//!
//! Sound because the tiles are as wide as they are far apart, so they list each point once and in
//! order, and the body sees the point alone. If other loops lie between the two, the tile loop
//! first moves inside them, which needs the dependence query.

use super::{Rewrite, Site, dependence};
use crate::{
    ir::{Expr, Term},
    prove::{
        arena::{Arena, Index},
        normal::{Loop, Step, Substitution, terms_of},
    },
};

pub fn untile(site: &mut Site) -> Option<Rewrite> {
    let tiles = site.step.as_loop()?;
    let mut nest = vec![site.step];
    let points = loop {
        let [inner] = &nest.last()?.as_loop()?.body[..] else { return None };
        let counted = inner.as_loop()?;
        if counted.bounds().iter().any(|bound| mentions(&site.prover.arena, bound, tiles.var)) {
            break counted;
        }
        nest.push(inner);
    };
    let joined = join(site, tiles, points)?;
    if !dependence::may_sink(site, nest.len() - 1) {
        return None;
    }
    let wrap = |inner: Step, outer: &&Step| {
        let outer_loop = outer.as_loop().expect("the nest is of loops");
        let [lower, upper, step] = outer_loop.bounds();
        outer.doing(
            Loop { var: outer_loop.var, lower, upper, step, body: vec![inner], parallel: None }
                .into(),
        )
    };
    Some(Rewrite::One(vec![nest[1..].iter().rev().fold(site.step.doing(joined.into()), wrap)]))
}

/// The loop over the points of all tiles.
fn join(site: &mut Site, tiles: &Loop, points: &Loop) -> Option<Loop> {
    let arena = &mut site.prover.arena;
    let (tile, mut extents) =
        (Expr::leaf(tiles.var), (points.upper.clone() - points.lower.clone()).min_options());
    let scale_of =
        |extent: &Index| extent.exact_div(&tiles.step)?.as_constant().filter(|scale| *scale > 0);
    let width = extents.remove(extents.iter().position(|extent| scale_of(extent).is_some())?);
    let scale = scale_of(&width)?;
    width.exact_div(&points.step)?;

    // The new counter starts each tile at `scale * tile + offset`, and the old one is `shift` more.
    let surplus = points.lower.clone() - tile.clone() * scale;
    let (offset, shift) = if mentions(arena, &surplus, tiles.var) {
        (0.into(), surplus)
    } else {
        (surplus, 0.into())
    };
    let start = |tile: Index| tile * scale + offset.clone();
    let limits: Vec<_> = extents.into_iter().map(|extent| extent + start(tile.clone())).collect();
    if limits.iter().chain([&points.step]).any(|limit| mentions(arena, limit, tiles.var)) {
        return None;
    }
    let end = start(tiles.lower.clone() + tiles.trips() * tiles.step.clone());
    let upper = match limits.into_iter().reduce(Index::minimum) {
        Some(limit) if site.proves(&end.clone().at_least(limit.clone())) => limit,
        Some(limit) => limit.minimum(end),
        None => end,
    };
    let lower = start(tiles.lower.clone());
    site.fits([&lower, &upper]).then_some(())?;
    let arena = &mut site.prover.arena;
    let joined = Loop::new(arena, [lower, upper, points.step.clone()], |arena, counter| {
        Substitution::of(points.var, counter + shift).steps(arena, &points.body)
    });
    (!terms_of(arena, &joined.body).contains(&tiles.var)).then_some(joined)
}

fn mentions(arena: &Arena, expr: &Index, var: Term) -> bool {
    expr.any(|leaf| arena.terms().reachable([leaf]).contains(&var))
}
