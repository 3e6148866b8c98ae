//! Pure scalar computations as one shared graph.

use super::{Bits, Expr, Flags, Name, Op, Outcome, Scalar, eval};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;
use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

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
    Affine(Arc<Expr<Term>>),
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

/// How two terms that apply one function to operands of the same types are related.
pub struct Congruence {
    /// Whether the target adds no flag, so that it refines the source if its operands do.
    pub refines: bool,
    /// Whether the first two operands may be swapped.
    pub commutes: bool,
}

impl Term {
    /// A dense number, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Hash for Terms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nodes.as_slice().hash(state)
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

    pub fn constant(&self, term: Term) -> Option<&Bits> {
        if let Node::Const(bits) = self.node(term) { Some(bits) } else { None }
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

    /// The outcome of an op, if its operands are constants.
    pub fn fold(&self, op: Op, flags: Flags, operands: &[Term], ty: Scalar) -> Option<Outcome> {
        let values = operands.iter().map(|&operand| self.constant(operand).cloned().map(Some));
        let values: SmallVec<[_; 3]> = values.collect::<Option<_>>()?;
        let types: SmallVec<[_; 3]> = operands.iter().map(|&o| self.type_of(o)).collect();
        Some(eval(op, flags, &values, &types, ty))
    }

    /// Whether a term can be poison when none of its operands is.
    pub fn makes_poison(&self, term: Term) -> bool {
        match self.node(term) {
            Node::Const(_) | Node::Affine(_) => false,
            Node::Poison => true,
            Node::Var { may_be_poison, .. } | Node::Apply { may_be_poison, .. } => *may_be_poison,
            Node::Op { op, flags, operands } => {
                let right = operands.get(1).and_then(|&right| self.constant(right));
                let ty = self.type_of(term);
                op.may_make_poison(*flags, right, ty) || op.may_trap(right, ty)
            }
        }
    }

    /// Every op is monotone: refining its operands or dropping its flags refines it. `reassoc` says
    /// that the source's float sums and products count as having that flag.
    pub fn congruence(&self, terms: [Term; 2], reassoc: bool) -> Option<Congruence> {
        let (refines, commutes) = match terms.map(|term| self.node(term)) {
            [Node::Op { op, flags, .. }, Node::Op { op: other, flags: needed, .. }]
                if op == other =>
            {
                let assumed = reassoc && matches!(op, Op::AddF | Op::MulF);
                let given = if assumed { *flags | Flags::REASSOC } else { *flags };
                (given.contains(*needed), op.commutes() || *op == Op::Fma)
            }
            [
                Node::Apply { function, may_be_poison, .. },
                Node::Apply { function: other, may_be_poison: needed, .. },
            ] if function == other => (may_be_poison >= needed, false),
            _ => return None,
        };
        let [source, target] = terms.map(|term| {
            self.node(term).operands().into_iter().chain([term]).map(|part| self.type_of(part))
        });
        source.eq(target).then_some(Congruence { refines, commutes })
    }

    /// The roots and everything under them, operands first. Chains can be as long as the program,
    /// so passes over terms loop over this list instead of recursing.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.pending(roots, |_| false)
    }

    /// Like [`reachable`](Self::reachable), without going into the terms that are `done`.
    pub fn pending(
        &self,
        roots: impl IntoIterator<Item = Term>,
        done: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(term) = pending.pop() {
            if !done(term) && seen.insert(term) {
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

    /// This node with each operand replaced: the step of every substitution.
    pub fn substitute(&self, mut replace: impl FnMut(Term) -> Term) -> Node {
        let mut node = self.clone();
        match &mut node {
            Node::Op { operands, .. } | Node::Apply { operands, .. } => {
                operands.iter_mut().for_each(|operand| *operand = replace(*operand));
            }
            Node::Affine(expr) => *expr = expr.map(&mut |leaf| Expr::leaf(replace(leaf))).into(),
            Node::Const(_) | Node::Poison | Node::Var { .. } => {}
        }
        node
    }
}
