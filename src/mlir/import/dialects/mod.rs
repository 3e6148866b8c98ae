//! The ops that have semantics, one dialect a file. `docs/ops.md` and its pages list them.

mod affine;
mod arith;
mod atomic;
mod bufferization;
mod builtin;
mod bytes;
mod cf;
mod complex;
mod func;
pub(super) mod gpu;
mod index;
mod linalg;
pub(super) mod llvm;
mod math;
mod memref;
pub(super) mod ml_program;
mod prelude;
mod print;
mod rotate;
mod scf;
mod tensor;
mod tosa;
mod ub;
mod vector;

pub(super) use arith::float_comparison;
pub(super) use bufferization::sharing;
pub(super) use cf::import_graph;
pub(super) use linalg::subscripts;
pub(super) use memref::is_address;

use super::Rule;
use crate::mlir::api::Operation;

/// The ops of one dialect, without its name.
type Table = &'static [(&'static str, Rule)];

const DIALECTS: &[(&str, Table)] = &[
    ("affine", affine::OPS),
    ("arith", arith::OPS),
    ("bufferization", bufferization::OPS),
    ("builtin", builtin::OPS),
    ("cf", cf::OPS),
    ("complex", complex::OPS),
    ("func", func::OPS),
    ("gpu", gpu::OPS),
    ("index", index::OPS),
    ("linalg", linalg::OPS),
    ("llvm", llvm::OPS),
    ("math", math::OPS),
    ("memref", memref::OPS),
    ("ml_program", ml_program::OPS),
    ("scf", scf::OPS),
    ("tensor", tensor::OPS),
    ("tosa", tosa::OPS),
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
    use std::fs;

    #[test]
    fn the_manual_lists_exactly_the_ops_with_a_rule() {
        let rows =
            DIALECTS.iter().filter(|(_, table)| !table.is_empty()).map(|(dialect, table)| {
                let ops = table.iter().map(|(name, _)| format!("`{name}`")).sorted().join(", ");
                format!("| {dialect} | {ops} |")
            });
        let pages = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
        let pages =
            pages.map(|page| fs::read_to_string(page.unwrap().path()).unwrap()).collect_vec();
        let listed = pages.iter().flat_map(|page| {
            let table = page.lines().skip_while(|line| *line != "| Dialect | Ops |").skip(2);
            table.take_while(|line| line.starts_with('|'))
        });
        assert_eq!(listed.sorted().collect_vec(), rows.collect_vec());
    }
}
