//! Fuse: adjacent loops over one range are one loop.
//!
//! Sound because fusion moves an iteration of the second loop only past later iterations of the
//! first, and the dependence query shows that those do not conflict.

use super::{Rewrite, Site, dependence};
use crate::{ir::Expr, prove::normal::Loop};
use std::slice::from_ref;

pub fn fuse(site: &mut Site) -> Option<Rewrite> {
    let (first, second) = (site.step.as_loop()?, site.next?.as_loop()?);
    let shift = second.lower.clone() - first.lower.clone();
    if first.step != second.step
        || site.step.may_hang()
        || site.next?.may_hang()
        || !site.proves(&first.count().equals(second.count()))
    {
        return None;
    }
    let swapped = (Expr::leaf(second.var) - shift.clone()).below(Expr::leaf(first.var));
    let loops = [site.step, site.next?].map(from_ref);
    if dependence::may_conflict(site.prover, site.facts, &swapped, loops, &[]) {
        return None;
    }
    let fused = Loop::new(&mut site.prover.arena, first.bounds(), |arena, counter| {
        let mut body = first.body_at(arena, counter.clone());
        body.extend(second.body_at(arena, counter + shift));
        body
    });
    Some(Rewrite::Both(site.step.doing(fused.into())))
}
