//! Pure scalar computations as one shared graph.

use super::{Bits, Expr, Flags, Name, Op, Scalar};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

/// A node of [`Terms`]. Equal nodes have one id, and operands have smaller ids than their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

/// A term never traps: a division that would be undefined is poison here, and the statement that
/// it came from carries the obligation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(Bits),
    Poison,
    /// An unknown: an argument, an induction variable, a loaded value.
    Var {
        id: u32,
        may_be_poison: bool,
    },
    Op {
        op: Op,
        flags: Flags,
        operands: SmallVec<[Term; 3]>,
    },
    /// The low bits of an exact expression, or poison if a leaf is.
    Affine(Box<Expr<Term>>),
    /// An unknown function. If it may be poison, that too is an unknown function of the operands.
    /// If not, it is poison only when an operand is.
    Apply {
        function: Name,
        may_be_poison: bool,
        operands: SmallVec<[Term; 3]>,
    },
}

/// The terms of both programs.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    nodes: IndexSet<(Node, Scalar), FxBuildHasher>,
}

impl Term {
    /// A dense number, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Terms {
    pub fn add(&mut self, node: Node, ty: Scalar) -> Term {
        Term(self.nodes.insert_full((node, ty)).0 as u32)
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()].0
    }

    pub fn type_of(&self, term: Term) -> Scalar {
        self.nodes[term.index()].1
    }

    /// A new unknown.
    pub fn var(&mut self, ty: Scalar, may_be_poison: bool) -> Term {
        self.add(Node::Var { id: self.nodes.len() as u32, may_be_poison }, ty)
    }

    #[cfg(test)]
    pub fn int(&mut self, value: i128, ty: Scalar) -> Term {
        self.add(Node::Const(Bits::wrap(value, ty)), ty)
    }

    /// An op without flags.
    pub fn op(&mut self, op: Op, operands: &[Term], ty: Scalar) -> Term {
        self.add(Node::Op { op, flags: Flags::empty(), operands: operands.into() }, ty)
    }

    /// The roots and everything under them, operands first. Chains can be as long as the program,
    /// so passes over terms loop over this list instead of recursing.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                pending.extend(self.node(term).operands());
            }
        }
        let mut found = Vec::from_iter(seen);
        found.sort_unstable();
        found
    }
}

impl Node {
    pub fn operands(&self) -> SmallVec<[Term; 3]> {
        match self {
            Node::Op { operands, .. } | Node::Apply { operands, .. } => operands.clone(),
            Node::Affine(expr) => {
                let mut leaves = SmallVec::new();
                expr.visit(&mut |leaf| leaves.push(leaf));
                leaves
            }
            Node::Const(_) | Node::Poison | Node::Var { .. } => SmallVec::new(),
        }
    }
}
