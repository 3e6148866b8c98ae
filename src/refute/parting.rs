//! Finds the first op whose result differs, among the layers of two compiled runs.
//!
//! A pass may fuse, split and reorder ops, so layers are paired by what they hold and by what they
//! were made from. A layer whose bits the other run has too is right. The suspects are those that
//! lead to the wrong output through no right one.

use super::run::{Layer, Lineage};
use indexmap::IndexSet;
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

/// A layer of each run, and a cell in which no freedom explains their difference.
pub struct Parting<'r, 'a> {
    pub layers: [&'r Layer<'a>; 2],
    pub cell: usize,
}

/// The slots behind the layer at which two runs part, the nearest first, if the runs agree all the
/// same. Runs that end with the very same bits have none.
pub fn inputs_of_near_miss(runs: [&[Layer]; 2]) -> Vec<usize> {
    let [Some(old), Some(new)] = runs.map(<[Layer]>::last) else { return Vec::new() };
    let outputs = runs.map(|run| Some(Lineage::Layer(run.len() - 1)));
    let parting = (old.cells.digest() != new.cells.digest()).then(|| find(runs, outputs)).flatten();
    let mut behind = IndexSet::<_>::from_iter(parting.iter().flat_map(|it| &it.layers[1].operands));
    let (mut slots, mut done) = (Vec::new(), 0);
    while let Some(&&lineage) = behind.get_index(done) {
        match lineage {
            Lineage::Input(slot) => slots.push(slot),
            Lineage::Layer(at) => behind.extend(&runs[1][at].operands),
        }
        done += 1;
    }
    slots
}

/// `outputs` are where the two buffers that differ come from.
pub fn find<'r, 'a>(
    runs: [&'r [Layer<'a>]; 2],
    outputs: [Option<Lineage>; 2],
) -> Option<Parting<'r, 'a>> {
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
        let cell = expected.layer.cells.first_difference(&found.layer.cells)?;
        Some(Parting { layers: [expected.layer, found.layer], cell })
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
