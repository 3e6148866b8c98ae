//! The backbone of a proof: both programs in one e-graph, with loop nests as its nodes.
//!
//! Congruence joins what a pass left alone or only moved. Where it changed something, a dynamic
//! rewrite guesses the smallest region of each program whose outputs agree, and has the
//! [methods](super::strategy) prove that. So a check costs what the pass changed.

mod closure;
mod cut;
mod graph;
mod guess;
mod memory;
mod picture;
mod recipe;
mod region;
mod tidy;
mod walk;

pub use memory::Memory;
pub use picture::Picture;

use super::{
    Effort, Proof, Stuck,
    arena::Root,
    facts::Facts,
    normal::{Step, walk, written},
    prover::Prover,
};
use crate::{limits::Deadline, problem::Side};
use cut::{Cut, StateId, Traits};
use egg::Id;
use graph::{Classes, EGraph};
use itertools::Itertools;
use recipe::Recipe;
use rustc_hash::FxHashMap;
use walk::Walk;

const SOURCE: usize = 0;
const TARGET: usize = 1;
const SIDES: [Side; 2] = [Side::Source, Side::Target];

/// A kernel has at most this many pieces.
const KERNEL: usize = 8;

/// From this many steps on, a piece is too long to cut out for the sake of a few shorter ones.
const LONG: usize = 5_000;

/// Both programs in pieces, and the source in the e-graph.
pub struct Pieces {
    cuts: [Cut; 2],
    /// The roots that a caller sees, and the last states of each.
    roots: Vec<Root>,
    observed: Vec<[StateId; 2]>,
    assumed: Facts,
    /// The e-graph with the target's classes, as far as the last attempt got.
    both: Option<(EGraph, Classes)>,
    egraph: EGraph,
    /// The rest is about the source.
    classes: Classes,
    recipes: Vec<Recipe>,
    /// Its pieces in each class.
    twins: FxHashMap<Id, Vec<usize>>,
    by_class: FxHashMap<Id, Vec<StateId>>,
    by_recipe: FxHashMap<Recipe, Vec<StateId>>,
    /// Its pieces that assert something with each recipe.
    by_assert: FxHashMap<Recipe, Vec<usize>>,
}

impl Pieces {
    /// `None` if one piece is most of a long program, so that cutting would cost more than it saves.
    pub fn new(prover: &mut Prover, steps: &[Vec<Step>; 2], assumed: &Facts) -> Option<Pieces> {
        let is_lopsided = |steps: &Vec<Step>| {
            let (nests, runs): (Vec<_>, Vec<_>) =
                steps.iter().map(|step| step.walk().count()).partition(|length| *length > 1);
            let longest = nests.into_iter().max().unwrap_or(runs.len());
            longest >= LONG && 2 * longest > walk(steps).count()
        };
        (!steps.iter().any(is_lopsided)).then_some(())?;
        let (arena, mut egraph) = (&mut prover.arena, EGraph::default());
        let roots = steps.iter().flat_map(|steps| written(steps)).unique().collect_vec();
        let cuts = [SOURCE, TARGET].map(|at| Cut::new(arena, SIDES[at], steps[at].clone(), &roots));
        let observed = roots.iter().map(|root| cuts.each_ref().map(|cut| cut.last[root])).collect();

        let source = &cuts[SOURCE];
        let mut classes = Classes::new(&mut egraph, source);
        let mut recipes = Recipe::initial(arena, &source.states);
        let choices = cuts.each_ref().map(|cut| {
            let choosing = cut.pieces.iter().filter(|piece| piece.traits.contains(Traits::CHOOSES));
            choosing.map(|piece| piece.operator).counts()
        });
        let mut by_assert = FxHashMap::<_, Vec<_>>::default();
        for (position, piece) in source.pieces.iter().enumerate() {
            // The source may make its choices alike, and does if the target has merged some.
            let [own, left] = choices.each_ref().map(|counts| counts.get(&piece.operator));
            classes.add(&mut egraph, piece, own != left);
            for recipe in Recipe::follow(arena, piece, &mut recipes) {
                by_assert.entry(recipe).or_default().push(position);
            }
        }
        let states = 0..source.states.len();
        Some(Pieces {
            twins: index(classes.pieces.iter().copied()),
            by_class: index(states.map(|state| classes.of(&egraph, state))),
            by_recipe: index(recipes.iter().copied()),
            assumed: assumed.clone(),
            by_assert,
            cuts,
            roots,
            observed,
            both: None,
            egraph,
            classes,
            recipes,
        })
    }

    /// The most pieces that either program has.
    pub fn count(&self) -> usize {
        self.cuts[SOURCE].pieces.len().max(self.cuts[TARGET].pieces.len())
    }

    /// Whether the function is a kernel, of which the whole is no larger than a usual region.
    pub fn is_small(&self) -> bool {
        self.count() <= KERNEL
    }

    pub fn prove(
        &mut self,
        prover: &Prover,
        memory: &mut Memory,
        effort: Effort,
        deadline: Deadline,
    ) -> Result<Proof, Stuck> {
        let mut walk = Walk::new(self, prover, effort, deadline);
        let outcome = walk.run(memory);
        self.both = Some((walk.egraph, walk.classes));
        outcome
    }

    /// Joins the last states after a proof, and counts the e-graph in it.
    pub fn conclude(&mut self, proof: &mut Proof) {
        self.complete();
        let (egraph, target) = self.both.as_mut().expect("it is complete");
        for &[source, last] in &self.observed {
            egraph.union(self.classes.of(egraph, source), target.of(egraph, last));
        }
        egraph.rebuild();
        proof.statistics.classes += egraph.number_of_classes();
        proof.statistics.nodes += egraph.total_number_of_nodes();
    }

    /// Adds the pieces of the target that no attempt has got to.
    fn complete(&mut self) {
        let (egraph, target) = self.both.get_or_insert_with(|| {
            let mut egraph = self.egraph.clone();
            let target = Classes::new(&mut egraph, &self.cuts[TARGET]);
            (egraph, target)
        });
        for piece in &self.cuts[TARGET].pieces[target.pieces.len()..] {
            target.add(egraph, piece, false);
        }
        egraph.rebuild();
    }
}

/// The positions of each key.
fn index<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> FxHashMap<K, Vec<usize>> {
    keys.zip(0..).into_group_map().into_iter().collect()
}
