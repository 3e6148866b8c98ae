//! Finds the first op whose result differs, among the layers of two compiled runs.
//!
//! A pass may fuse, split and reorder ops, so layers are paired by what they hold and by what they
//! were made from. A layer whose bits the other run has too is right. The suspects are those that
//! lead to the wrong output through no right one.

use super::words;
use crate::refute::{
    counterexample::Note,
    run::{Layer, Lineage, point_at},
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::{cmp::Reverse, collections::BTreeSet, hash::BuildHasher};

/// Two layers are compared at about this many cells, to choose the most alike.
const SAMPLES: usize = 1000;

/// Contents that both runs have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Common {
    Input(usize),
    Layer(u128),
}

/// A layer that the other run lacks, and the common contents that it was made from.
struct Suspect<'r, 'a> {
    layer: &'r Layer<'a>,
    roots: FxHashSet<Common>,
}

/// `outputs` are where the two buffers that differ come from.
pub fn find(runs: [&[Layer]; 2], outputs: [Option<Lineage>; 2]) -> Option<[Note; 2]> {
    let digests = runs.map(digests);
    let [source, target] = [0, 1].map(|side| {
        let other = FxHashSet::from_iter(&digests[1 - side]);
        let common = |lineage| match lineage {
            Lineage::Input(slot) => Ok(Common::Input(slot)),
            Lineage::Layer(at) if other.contains(&digests[side][at]) => {
                Ok(Common::Layer(digests[side][at]))
            }
            Lineage::Layer(at) => Err(at),
        };
        suspects(runs[side], outputs[side], common)
    });
    target.iter().find_map(|found| {
        let kind = |it: &Suspect| (it.layer.cells.element(), it.layer.cells.count());
        let alike = source.iter().filter(|expected| kind(expected) == kind(found));
        let expected = alike.min_by_key(|expected| Reverse(likeness(expected, found)))?;
        notes([expected.layer, found.layer])
    })
}

/// That of the bits of each layer and of the inputs behind it. So an activation that has wrongly
/// become all zeros is not taken for an empty accumulator.
fn digests(run: &[Layer]) -> Vec<u128> {
    let mut inputs: Vec<BTreeSet<usize>> = Vec::new();
    for layer in run {
        let behind = layer.operands.iter().flat_map(|operand| match operand {
            Lineage::Input(slot) => BTreeSet::from([*slot]),
            Lineage::Layer(at) => inputs[*at].clone(),
        });
        inputs.push(behind.collect());
    }
    let digest = |(layer, inputs): (&Layer, _)| {
        layer.cells.digest() ^ u128::from(FxBuildHasher.hash_one(inputs))
    };
    run.iter().zip(inputs).map(digest).collect()
}

/// In the order of the run. `common` gives the position of a layer that is not common.
fn suspects<'r, 'a>(
    run: &'r [Layer<'a>],
    output: Option<Lineage>,
    common: impl Fn(Lineage) -> Result<Common, usize>,
) -> Vec<Suspect<'r, 'a>> {
    let (mut pending, mut found) = (Vec::from_iter(output), BTreeSet::new());
    while let Some(lineage) = pending.pop() {
        match common(lineage) {
            Err(at) if found.insert(at) => pending.extend(&run[at].operands),
            _ => {}
        }
    }
    let mut roots = FxHashMap::<usize, FxHashSet<Common>>::default();
    let suspect = |at: usize| {
        let mut own = FxHashSet::default();
        for &operand in &run[at].operands {
            match common(operand) {
                Ok(contents) => _ = own.insert(contents),
                Err(earlier) => own.extend(&roots[&earlier]),
            }
        }
        roots.insert(at, own.clone());
        Suspect { layer: &run[at], roots: own }
    };
    found.into_iter().map(suspect).collect()
}

/// How likely two suspects are to be one op. A fused op goes with the last of its parts, which is
/// the first that was made from as much.
fn likeness(expected: &Suspect, found: &Suspect) -> impl Ord + use<> {
    let [left, right] = [expected, found].map(|it| it.layer);
    let sampled = (0..left.cells.count()).step_by(left.cells.count() / SAMPLES + 1);
    let equal = sampled.filter(|&at| left.cells.words(at) == right.cells.words(at)).count();
    let [old, new] = [left, right].map(|layer| &layer.statement.origin);
    let strangers = expected.roots.symmetric_difference(&found.roots).count();
    (old.location == new.location, Reverse(strangers), equal, old.op == new.op)
}

fn notes(layers: [&Layer; 2]) -> Option<[Note; 2]> {
    let position = layers[0].cells.first_difference(&layers[1].cells)?;
    let openings = ["the first results that differ: in the source", "in the target"];
    Some([0, 1].map(|side| {
        let Layer { statement, shape, cells, .. } = layers[side];
        let (origin, opening) = (&statement.origin, openings[side]);
        let cell = words::subscripts(&point_at(position, shape));
        let value = words::value(cells.at(position).bits.as_ref(), cells.element());
        let text = format!("{opening}, '{}' gives {value} at {cell}", origin.op);
        Note { text, at: Some(origin.clone()) }
    }))
}
