//! The nodes of the e-graph, and constant folding.

use crate::{
    ir::{Bits, Flags, Freedom, Name, Node, Op, Outcome, Scalar, Term, Terms, eval},
    prove::values::arena::observed,
};
use egg::{Analysis, DidMerge, Id, Language};
use smallvec::SmallVec;

pub type EGraph = egg::EGraph<ENode, Constants>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ENode {
    pub head: Head,
    pub ty: Scalar,
    pub children: SmallVec<[Id; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Head {
    Const(Bits),
    /// A term that the graph does not look into.
    Leaf(Term),
    /// An op with its licenses. Those make it another function, which no rule matches.
    Op(Op, Flags),
    /// A function, and whether it may be poison.
    Apply(Name, bool),
}

/// Finds the classes that are constant.
pub struct Constants {
    pub nan_bits: bool,
}

#[derive(Debug)]
pub struct Known {
    pub ty: Scalar,
    pub constant: Option<Bits>,
}

impl ENode {
    pub(super) fn of(
        terms: &Terms,
        term: Term,
        nan_bits: bool,
        class: impl Fn(Term) -> Id,
    ) -> ENode {
        let (node, ty) = (terms.node(term), terms.type_of(term));
        let head = match node {
            Node::Const(bits) => Head::Const(observed(bits.clone(), ty, nan_bits)),
            Node::Op { op, flags, .. } => Head::Op(*op, *flags & Flags::LICENSES),
            Node::Apply { function, may_be_poison, .. } => {
                Head::Apply(function.clone(), *may_be_poison)
            }
            Node::Poison | Node::Var { .. } | Node::Affine(_) => {
                return ENode::leaf(Head::Leaf(term), ty);
            }
        };
        ENode { head, ty, children: node.operands().into_iter().map(class).collect() }
    }

    pub(super) fn leaf(head: Head, ty: Scalar) -> ENode {
        ENode { head, ty, children: SmallVec::new() }
    }
}

impl Language for ENode {
    type Discriminant = Head;

    fn discriminant(&self) -> Head {
        self.head.clone()
    }

    fn matches(&self, other: &ENode) -> bool {
        (&self.head, self.ty, self.len()) == (&other.head, other.ty, other.len())
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

impl Constants {
    /// The one value of an op, if it has one.
    pub fn fold(
        &self,
        op: Op,
        flags: Flags,
        operands: &[Option<Bits>],
        types: &[Scalar],
        ty: Scalar,
    ) -> Option<Bits> {
        if operands.contains(&None) {
            return None;
        }
        let bits = match eval(op, flags, operands, types, ty) {
            Outcome::Value(bits) => bits,
            Outcome::Free(bits, Freedom::Payload) if !self.nan_bits => bits,
            _ => return None,
        };
        Some(observed(bits, ty, self.nan_bits))
    }
}

impl Analysis<ENode> for Constants {
    type Data = Known;

    fn make(egraph: &mut EGraph, node: &ENode, _: Id) -> Known {
        let constant = match &node.head {
            Head::Const(bits) => Some(bits.clone()),
            Head::Op(op, flags) => {
                let known = node.children.iter().map(|&child| &egraph[child].data);
                let (values, types): (SmallVec<[_; 3]>, SmallVec<[_; 3]>) =
                    known.map(|known| (known.constant.clone(), known.ty)).unzip();
                egraph.analysis.fold(*op, *flags, &values, &types, node.ty)
            }
            Head::Leaf(_) | Head::Apply(..) => None,
        };
        Known { ty: node.ty, constant }
    }

    fn merge(&mut self, known: &mut Known, other: Known) -> DidMerge {
        assert_eq!(known.ty, other.ty, "a rule changed a type");
        egg::merge_option(&mut known.constant, other.constant, |a, b| {
            assert_eq!(*a, b, "a rule joined two constants");
            DidMerge(false, false)
        })
    }

    /// A constant class keeps no other node, or `x * 0` would match without end.
    fn modify(egraph: &mut EGraph, id: Id) {
        let Known { ty, constant: Some(bits) } = &egraph[id].data else { return };
        let node = ENode::leaf(Head::Const(bits.clone()), *ty);
        let constant = egraph.add(node);
        egraph.union(id, constant);
        egraph[id].nodes.retain(|node| matches!(node.head, Head::Const(_)));
    }
}
