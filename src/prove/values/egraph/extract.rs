//! The cheapest term of each class.

use super::{ENode, Graph, Head};
use crate::ir::{Node, Op, Scalar, Term, Terms};
use egg::Id;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, hash_map::Entry},
};

impl Graph<'_> {
    /// Adds the cheapest form of each root to `terms`, which holds the graph's own terms.
    pub fn extract(&self, terms: &mut Terms, roots: &[Term]) -> Vec<Term> {
        let mut forms = FxHashMap::default();
        for (class, node) in self.cheapest_nodes() {
            let operands = node.children.iter().map(|child| forms[child]).collect();
            let form = match node.head.clone() {
                Head::Const(bits) => Node::Const(bits),
                Head::Leaf(term) => self.terms.node(term).clone(),
                Head::Op(op, flags) => Node::Op { op, flags, operands },
                Head::Apply(function, may_be_poison) => {
                    Node::Apply { function, may_be_poison, operands }
                }
            };
            forms.insert(class, terms.add(form, node.ty));
        }
        roots.iter().map(|&root| forms[&self.class(root)]).collect()
    }

    /// Each class with its best node, operands first. This is Knuth's form of Dijkstra's
    /// algorithm. egg's extractor makes a pass over the graph for each link of a chain.
    fn cheapest_nodes(&self) -> Vec<(Id, &ENode)> {
        let nodes =
            self.contents().flat_map(|(id, nodes)| nodes.iter().map(move |node| (id, node)));
        let nodes = nodes.collect_vec();
        // Of two nodes that cost the same, the one that the program has wins.
        let written: FxHashSet<ENode> = self.ids.keys().map(|&term| self.node(term)).collect();
        let mut users = FxHashMap::<Id, Vec<usize>>::default();
        let (mut costs, mut best) = (FxHashMap::<Id, u64>::default(), Vec::new());
        let offer = |at: usize, costs: &FxHashMap<Id, u64>| {
            let node = nodes[at].1;
            let add = |sum: u64, child| Some(sum.saturating_add(*costs.get(child)?));
            let cost = node.children.iter().try_fold(self.cost(node), add)?;
            Some(Reverse((cost, !written.contains(node), at)))
        };
        for (at, (_, node)) in nodes.iter().enumerate() {
            node.children.iter().for_each(|child| users.entry(*child).or_default().push(at));
        }
        let mut queue: BinaryHeap<_> =
            (0..nodes.len()).filter_map(|at| offer(at, &costs)).collect();
        while let Some(Reverse((cost, _, at))) = queue.pop() {
            let class = nodes[at].0;
            if let Entry::Vacant(unsettled) = costs.entry(class) {
                unsettled.insert(cost);
                best.push(nodes[at]);
                let users = users.remove(&class).unwrap_or_default();
                queue.extend(users.into_iter().filter_map(|user| offer(user, &costs)));
            }
        }
        best
    }

    /// The cost of a node without those of its operands.
    pub fn cost(&self, node: &ENode) -> u64 {
        let children = node.children.len() as u64;
        let is_true = |&child: &Id| self.egraph[child].data.constant == Some(1.into());
        match node.head {
            Head::Const(_) => 0,
            Head::Leaf(_) => 1,
            Head::Op(Op::Xor, _)
                if node.ty == Scalar::BOOL && node.children.iter().any(is_true) =>
            {
                5
            }
            Head::Op(Op::And | Op::Or, _) if node.ty == Scalar::BOOL => 10 + 5 * children,
            Head::Op(..) | Head::Apply(..) => 3 + children,
        }
    }
}
