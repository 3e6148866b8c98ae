//! Long conjunctions and disjunctions. Associativity would need exponentially many nodes to bring
//! two distant members together, so each pair is put to the rules directly.

use super::{EGraph, ENode, Graph, Head};
use crate::ir::{Flags, Node, Op, Scalar};
use egg::Id;
use itertools::Itertools;
use rustc_hash::FxHashSet;

const MAX_MEMBERS: usize = 64;

pub struct Chain {
    op: Op,
    class: Id,
    members: Vec<Id>,
}

impl Graph<'_> {
    /// The longest chains of the terms, up to a total of `pairs` pairs.
    pub(super) fn chains(&self, mut pairs: usize) -> Vec<Chain> {
        let (mut chains, mut inner) = (Vec::new(), FxHashSet::default());
        for &root in self.ids.keys().sorted().rev() {
            let Node::Op { op: op @ (Op::And | Op::Or), .. } = *self.terms.node(root) else {
                continue;
            };
            if self.terms.type_of(root) != Scalar::BOOL || inner.contains(&root) {
                continue;
            }
            let (mut members, mut stack) = (Vec::new(), vec![root]);
            while let Some(term) = stack.pop() {
                match self.terms.node(term) {
                    Node::Op { op: same, operands, .. }
                        if *same == op && members.len() + stack.len() + 2 <= MAX_MEMBERS =>
                    {
                        inner.insert(term);
                        stack.extend(operands.iter().rev());
                    }
                    _ => members.push(self.class(term)),
                }
            }
            let needed = members.len() * (members.len() - 1) / 2;
            if members.len() > 2 && needed <= pairs {
                pairs -= needed;
                chains.push(Chain { op, class: self.class(root), members });
            }
        }
        chains
    }
}

impl Chain {
    /// Merges the pairs that the rules have reduced to one test, and adds the others for the
    /// rules to see. Returns whether it merged any.
    pub fn shorten(&mut self, egraph: &mut EGraph) -> bool {
        let join = |egraph: &mut EGraph, a, b| {
            let head = Head::Op(self.op, Flags::empty());
            egraph.add(ENode { head, ty: Scalar::BOOL, children: [a, b].into_iter().collect() })
        };
        let is_test = |node: &ENode| {
            !matches!(node.head, Head::Op(Op::And | Op::Or | Op::Xor | Op::Select, _))
        };
        let mut kept = Vec::<Id>::new();
        for &member in &self.members {
            let merged = kept.iter_mut().any(|earlier| {
                let pair = join(egraph, *earlier, member);
                let is_reduced = egraph[pair].iter().any(is_test)
                    || [*earlier, member].iter().any(|&one| egraph.find(one) == egraph.find(pair));
                *earlier = if is_reduced { pair } else { *earlier };
                is_reduced
            });
            kept.extend((!merged).then_some(member));
        }
        if kept.len() == self.members.len() {
            return false;
        }
        let whole = kept.iter().copied().reduce(|a, b| join(egraph, a, b));
        egraph.union(self.class, whole.expect("the first member is kept"));
        self.members = kept;
        true
    }
}
