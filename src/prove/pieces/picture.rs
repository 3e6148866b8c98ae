//! The e-graph of pieces as plain data.

use super::{
    Pieces,
    cut::Cut,
    graph::{ENode, Head},
};
use crate::{
    ir::Term,
    prove::{
        Input,
        arena::{Arena, Root},
        normal::Step,
    },
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Classes go by their positions.
pub struct Picture {
    /// Each root that a caller sees, and the class of its last state in the source and the target.
    pub roots: Vec<(String, [usize; 2])>,
    /// The kind of each class, and its nodes.
    pub classes: Vec<(&'static str, Vec<Drawn>)>,
}

/// The operator and the children of a node.
type Drawn = (String, Vec<usize>);

impl Pieces {
    /// The e-graph as the last attempt left it.
    pub fn picture(&mut self, arena: &Arena, inputs: &[(Term, Input)]) -> Picture {
        self.complete();
        let (egraph, target) = self.both.as_ref().expect("it is complete");
        let classes = egraph.classes().sorted_by_key(|class| class.id).collect_vec();
        let numbers: FxHashMap<_, _> = classes.iter().map(|class| class.id).zip(0..).collect();
        let pieces = self.cuts.iter().flat_map(|Cut { pieces, .. }| pieces);
        let pieces: FxHashMap<_, _> = pieces.map(|piece| (piece.operator, piece)).collect();
        let describe = |node: &ENode| match node.head {
            Head::Given(term) => match inputs.iter().find(|(known, _)| *known == term) {
                Some((_, input)) => ("given", input.to_string()),
                None => ("given", arena.describe_given(term)),
            },
            Head::Output(port) => ("state", format!("output {port}")),
            Head::Piece(operator, _) => {
                let piece = pieces[&operator];
                let is_loop = |step: &Step| step.as_loop().is_some();
                let kind = if piece.steps.iter().any(is_loop) { "loop" } else { "steps" };
                (kind, piece.origin().op.to_string())
            }
        };
        let class = |nodes: &[ENode]| {
            let children = |node: &ENode| node.children.iter().map(|id| numbers[id]).collect();
            let described = nodes.iter().map(|node| (describe(node).1, children(node)));
            (describe(&nodes[0]).0, described.collect())
        };
        let root = |(&root, [source, last]): (&Root, &[usize; 2])| {
            let ids = [self.classes.of(egraph, *source), target.of(egraph, *last)];
            (arena.info(root).role.to_string(), ids.map(|id| numbers[&id]))
        };
        Picture {
            roots: self.roots.iter().zip(&self.observed).map(root).collect(),
            classes: classes.iter().map(|it| class(&it.nodes)).collect(),
        }
    }
}
