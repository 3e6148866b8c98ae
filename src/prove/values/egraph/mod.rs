//! The e-graph of scalar terms.
//!
//! A class holds terms that have one value for all values of their unknowns. Poison has a
//! direction and a class has none, so the flags that make poison are left out, and whoever uses an
//! equality accounts for poison apart.

mod chains;
mod extract;
mod language;
pub mod pattern;
mod show;

pub use language::{EGraph, ENode, Head};
#[cfg(test)]
pub use show::OPS;
pub use show::{literal, show};

use super::rules::{REWRITES, Rewrite};
use crate::{
    ir::{Term, Terms},
    limits::Deadline,
};
use egg::{Id, Language};
use indexmap::IndexSet;
use itertools::Itertools;
use language::Constants;
use pattern::Bindings;
use rustc_hash::FxHashMap;

/// When saturation stops short of a fixed point.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub iterations: usize,
    /// How many nodes may be added before the rules that add several at a time are switched off.
    pub growth: usize,
    pub deadline: Deadline,
}

pub struct Graph<'a> {
    terms: &'a Terms,
    egraph: EGraph,
    ids: FxHashMap<Term, Id>,
    used: IndexSet<&'static str>,
}

impl Limits {
    pub const ITERATIONS: usize = 30;

    pub fn new(deadline: Deadline) -> Limits {
        Limits { iterations: Limits::ITERATIONS, growth: 3_000, deadline }
    }
}

impl<'a> Graph<'a> {
    /// `nan_bits` says whether NaNs with different bits are different values.
    pub fn new(terms: &'a Terms, roots: &[Term], nan_bits: bool) -> Graph<'a> {
        let (ids, used) = Default::default();
        let mut graph = Graph { terms, egraph: EGraph::new(Constants { nan_bits }), ids, used };
        for term in terms.reachable(roots.iter().copied()) {
            let id = graph.egraph.add(graph.node(term));
            graph.ids.insert(term, id);
        }
        graph.egraph.rebuild();
        graph
    }

    /// Applies the static rules until nothing changes or it is `done`. Returns the iterations.
    pub fn saturate(&mut self, limits: Limits, done: impl Fn(&Graph) -> bool) -> usize {
        let (written, mut chains) = (self.nodes(), self.chains(limits.growth));
        chains.iter_mut().for_each(|chain| _ = chain.shorten(&mut self.egraph));
        self.egraph.rebuild();
        let roomy = written + self.nodes() + limits.growth;
        for iteration in 0..limits.iterations {
            if done(self) || self.nodes() > 4 * roomy {
                return iteration;
            }
            let mut changed = false;
            for (rewrite, class, bindings) in self.search(roomy, limits.deadline) {
                let room = if rewrite.grows { roomy } else { 4 * roomy };
                if self.egraph.total_size() > room || limits.deadline.passed() {
                    continue;
                }
                let Some(other) = rewrite.apply(&mut self.egraph, class, &bindings) else {
                    continue;
                };
                if self.egraph.union(class, other) {
                    self.used.insert(rewrite.name);
                    changed = true;
                }
            }
            self.egraph.rebuild();
            if chains.iter_mut().map(|chain| chain.shorten(&mut self.egraph)).max() == Some(true) {
                self.used.insert("associate");
                self.egraph.rebuild();
            } else if !changed {
                return iteration + 1;
            }
        }
        limits.iterations
    }

    pub fn class(&self, term: Term) -> Id {
        self.egraph.find(self.ids[&term])
    }

    pub fn same(&self, a: Term, b: Term) -> bool {
        self.class(a) == self.class(b)
    }

    /// A term's own op, on the classes of its operands.
    pub fn node(&self, term: Term) -> ENode {
        ENode::of(self.terms, term, self.egraph.analysis.nan_bits, |operand| self.class(operand))
    }

    pub fn classes(&self) -> usize {
        self.egraph.number_of_classes()
    }

    pub fn nodes(&self) -> usize {
        self.egraph.total_number_of_nodes()
    }

    /// The nodes of each class.
    pub fn contents(&self) -> impl Iterator<Item = (Id, &[ENode])> {
        self.egraph.classes().map(|class| (class.id, &class.nodes[..])).sorted_by_key(|(id, _)| *id)
    }

    /// The rules that joined two classes.
    pub fn rules_used(&self) -> impl Iterator<Item = &'static str> {
        self.used.iter().copied()
    }

    /// The matches of all rules, those that do not grow the graph first.
    fn search(&self, roomy: usize, deadline: Deadline) -> Vec<(&'static Rewrite, Id, Bindings)> {
        let mut by_op = FxHashMap::<_, Vec<_>>::default();
        for class in self.egraph.classes() {
            for node in class.iter().filter(|node| !node.is_leaf()) {
                by_op.entry(&node.head).or_default().push((class.id, node));
            }
        }
        let nan_bits = self.egraph.analysis.nan_bits;
        let mut matches = Vec::new();
        for rewrite in REWRITES.iter() {
            if rewrite.grows && self.egraph.total_size() > roomy || nan_bits && rewrite.makes_nan {
                continue;
            }
            let nodes = by_op.get(&rewrite.left.head()).into_iter().flatten();
            let found = nodes.take_while(|_| !deadline.passed()).flat_map(|&(class, node)| {
                let found = rewrite.left.search(&self.egraph, node).into_iter();
                found.map(move |bindings| (rewrite, class, bindings))
            });
            matches.extend(found.take(4 * roomy));
        }
        matches
    }
}
