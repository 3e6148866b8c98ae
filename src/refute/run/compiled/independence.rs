//! Loops whose iterations keep to their own cells. Such a loop has no race, and its iterations may
//! be interleaved.

use crate::ir::{Atom, Expr, Kind, Statement, Value};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Whether no iteration of a counted loop uses a cell of `buffer` to which another stores. So it is
/// if all use the same subscripts, of which one moves with the induction variable alone.
pub fn separates(statement: &Statement, buffer: Value) -> bool {
    let Kind::For(counted) = &statement.kind else { return false };
    let (mut accesses, mut stores, mut inner) = (Vec::new(), false, FxHashSet::default());
    statement.visit_definitions(&mut |value| _ = inner.insert(value));
    statement.walk(&mut |access| match &access.kind {
        Kind::Load { buffer: it, subscripts } if *it == buffer => accesses.push(subscripts),
        Kind::Store { buffer: it, subscripts, .. } if *it == buffer => {
            accesses.push(subscripts);
            stores = true;
        }
        _ => {}
    });
    let induction = Atom::Leaf(counted.body.parameters[0]);
    let moves = |subscript: &Expr| {
        let varies = |atom: &&Atom| Expr::from((*atom).clone()).any(|leaf| inner.contains(&leaf));
        subscript.terms().iter().map(|(atom, _)| atom).filter(varies).eq([&induction])
    };
    !stores || accesses.into_iter().all_equal_value().is_ok_and(|only| only.iter().any(moves))
}
