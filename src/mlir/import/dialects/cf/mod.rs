//! The `cf` dialect: regions of several blocks.

mod graph;
mod machine;
mod structure;

use super::prelude::*;
use graph::Graph;

pub const OPS: Table = &[
    ("assert", Rule::Typed(assert)),
    ("br", Rule::Part),
    ("cond_br", Rule::Part),
    ("switch", Rule::Part),
];

/// Imports the body of a function or of `scf.execute_region` here, and gives its results.
///
/// If a terminator has no semantics, it is left as the importer's origin.
pub fn import_graph(
    this: &mut Importer,
    region: Region,
    arguments: &[Value],
    results: &[Type],
) -> Imported {
    let graph = Graph::new(this, region, results).map_err(|op| this.blame(op)).ok()?;
    let structured = this.attempt(|this| structure::import(this, &graph, arguments));
    structured
        .or_else(|| this.refusal.is_none().then(|| machine::import(this, &graph, arguments))?)
}

/// An assertion that may fail ends the program, which only an opaque op can stand for.
fn assert(this: &mut Importer, op: Operation) -> Imported {
    this.account_for(op, &["msg"]);
    let passes = this.truth(this.operand(op, 0)).as_constant() == Some(true);
    Some(if passes { Vec::new() } else { this.opaque(op, Effects::Stops) })
}
