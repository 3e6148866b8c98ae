//! The ops that have semantics, one dialect a file. `docs/ops.md` lists them.

mod affine;
mod arith;
mod bufferization;
mod cf;
mod func;
mod index;
mod linalg;
mod math;
mod memref;
mod prelude;
mod rotate;
mod scf;
mod tensor;
mod ub;
mod vector;

pub(super) use bufferization::sharing;
pub(super) use cf::import_graph;
pub(super) use linalg::subscripts;
pub(super) use memref::is_address;

use super::Rule;
use crate::mlir::api::Operation;

/// The ops of one dialect, without its name.
type Table = &'static [(&'static str, Rule)];

const DIALECTS: [(&str, Table); 13] = [
    ("affine", affine::OPS),
    ("arith", arith::OPS),
    ("bufferization", bufferization::OPS),
    ("cf", cf::OPS),
    ("func", func::OPS),
    ("index", index::OPS),
    ("linalg", linalg::OPS),
    ("math", math::OPS),
    ("memref", memref::OPS),
    ("scf", scf::OPS),
    ("tensor", tensor::OPS),
    ("ub", ub::OPS),
    ("vector", vector::OPS),
];

/// The rule for all ops with the name of `op`.
pub(super) fn rule(op: Operation) -> Option<Rule> {
    let name = op.name();
    let (dialect, name) = name.split_once('.')?;
    let name = if dialect == "linalg" && op.indexing_maps().is_some() { "generic" } else { name };
    let (_, table) = DIALECTS.iter().find(|(known, _)| *known == dialect)?;
    table.iter().find(|(known, _)| *known == name).map(|(_, rule)| *rule)
}

/// Whether the passes on ops of this name take its memrefs to overlap no others.
pub(super) fn assumes_distinct(op: Operation) -> bool {
    let name = op.name();
    // The operands of a loop are only passed on.
    name.starts_with("linalg.") || name.starts_with("affine.") && name != "affine.for"
}

#[cfg(test)]
mod tests {
    use super::DIALECTS;
    use itertools::Itertools;

    #[test]
    fn the_manual_lists_exactly_the_ops_with_a_rule() {
        let rows = DIALECTS.map(|(dialect, table)| {
            let ops = table.iter().map(|(name, _)| format!("`{name}`")).sorted().join(", ");
            format!("| {dialect} | {ops} |")
        });
        let manual = include_str!("../../../../docs/ops.md").lines();
        let table = manual.skip_while(|line| *line != "| Dialect | Ops |").skip(2);
        assert_eq!(table.take_while(|line| line.starts_with('|')).collect_vec(), rows);
    }
}
