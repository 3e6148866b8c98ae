//! The prover's own copy of the terms: without affine nodes or `index`, with constants folded, and
//! with what is cheap to know of each term.

use super::{Options, samples::Samples};
use crate::ir::{Bits, Flags, Freedom, Interval, Node, Op, Outcome, Scalar, Term, Terms};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::{DefaultHasher, Hash, Hasher};

pub struct Arena {
    pub terms: Terms,
    pub options: Options,
    pub samples: Samples,
    traits: Vec<Traits>,
    lowered: FxHashMap<Term, Term>,
}

#[derive(Clone, Copy)]
pub struct Traits {
    /// A hash that ignores flags, and order and grouping where an op commutes. It only guides.
    pub shape: u64,
    /// The sum of the shapes of what a nest of one commutative op combines.
    bag: u64,
    pub may_be_poison: bool,
    pub may_be_negative_zero: bool,
    /// Bounds on a narrow integer, where it is not poison.
    pub interval: Option<Interval>,
}

/// A term that is an op.
pub type Applied = (Op, Flags, SmallVec<[Term; 3]>);

impl Arena {
    pub fn new(options: Options) -> Arena {
        let (terms, traits, lowered) = Default::default();
        Arena { terms, options, samples: Samples::new(options), traits, lowered }
    }

    /// The copy of one of the caller's terms.
    pub fn lower(&mut self, terms: &Terms, root: Term) -> Term {
        for term in terms.pending([root], |term| self.lowered.contains_key(&term)) {
            let ty = match terms.type_of(term) {
                Scalar::Index => Scalar::Int(64),
                ty => ty,
            };
            let copy = match terms.node(term).substitute(|operand| self.lowered[&operand]) {
                Node::Affine(expr) => self.affine(&expr, ty),
                // These two may differ only in `index` against `i64`.
                Node::Var { may_be_poison, .. } => {
                    self.add(Node::Var { id: term.index() as u32, may_be_poison }, ty)
                }
                Node::Apply { function, may_be_poison, operands } => {
                    let types = terms.node(term).operands().into_iter().chain([term]);
                    let types = types.map(|term| terms.type_of(term)).join(" ");
                    let function = format!("{function}<{types}>").into();
                    self.add(Node::Apply { function, may_be_poison, operands }, ty)
                }
                node => self.add(node, ty),
            };
            self.lowered.insert(term, copy);
        }
        self.lowered[&root]
    }

    pub fn add(&mut self, node: Node, ty: Scalar) -> Term {
        let node = match node {
            Node::Op { op: Op::Bitcast, operands, .. } if self.terms.type_of(operands[0]) == ty => {
                return operands[0];
            }
            Node::Op { op: Op::Select, ref operands, .. } => match self.constant(operands[0]) {
                Some(bits) => return operands[if bits.to_u64() == Some(1) { 1 } else { 2 }],
                None => node,
            },
            Node::Op { op, flags, ref operands } => {
                match self.terms.fold(op, flags, operands, ty) {
                    Some(Outcome::Value(bits)) => Node::Const(bits),
                    Some(Outcome::Free(bits, Freedom::Payload)) if !self.options.nan_bits => {
                        Node::Const(bits)
                    }
                    Some(Outcome::Poison | Outcome::Undefined(_)) => Node::Poison,
                    Some(Outcome::Free(..)) | None => node,
                }
            }
            node => node,
        };
        let node = match node {
            Node::Const(bits) => Node::Const(observed(bits, ty, self.options.nan_bits)),
            node => node,
        };
        let term = self.terms.add(node, ty);
        if term.index() == self.traits.len() {
            self.traits.push(self.find_traits(term));
        }
        let Traits { interval, may_be_poison, .. } = self.traits(term);
        match interval.and_then(|interval| interval.only_value()) {
            Some(value) if !may_be_poison && self.constant(term).is_none() => self.int(value, ty),
            _ => term,
        }
    }

    pub fn op(&mut self, op: Op, flags: Flags, operands: &[Term], ty: Scalar) -> Term {
        self.add(Node::Op { op, flags, operands: operands.into() }, ty)
    }

    pub fn int(&mut self, value: i128, ty: Scalar) -> Term {
        self.add(Node::Const(Bits::wrap(value, ty)), ty)
    }

    pub fn float(&mut self, value: f64, ty: Scalar) -> Term {
        let Scalar::Float(format) = ty else { unreachable!("{ty} is no float") };
        self.add(Node::Const(Bits::from_f64(value, format)), ty)
    }

    pub fn constant(&self, term: Term) -> Option<&Bits> {
        self.terms.constant(term)
    }

    pub fn applied(&self, term: Term) -> Option<Applied> {
        match self.terms.node(term) {
            Node::Op { op, flags, operands } => Some((*op, *flags, operands.clone())),
            _ => None,
        }
    }

    pub fn traits(&self, term: Term) -> Traits {
        self.traits[term.index()]
    }

    /// A hash of a term's values on the samples.
    pub fn fingerprint(&mut self, term: Term) -> u64 {
        self.samples.fingerprint(&self.terms, term)
    }

    fn find_traits(&self, term: Term) -> Traits {
        let (node, ty) = (self.terms.node(term), self.terms.type_of(term));
        let operands = node.operands();
        let of = |position: usize| self.traits(operands[position]);
        let shapes: SmallVec<[u64; 3]> = operands.iter().map(|&o| self.traits(o).shape).collect();
        let mut bag = 0u64;
        let shape = match node {
            Node::Op { op, .. } if op.commutes() => {
                for &operand in &operands {
                    let nested = self.applied(operand).is_some_and(|(inner, ..)| inner == *op);
                    let traits = self.traits(operand);
                    bag = bag.wrapping_add(if nested { traits.bag } else { traits.shape });
                }
                hash((op, bag))
            }
            Node::Op { op, .. } => hash((op, ty, shapes)),
            Node::Apply { function, .. } => hash((function, shapes)),
            leaf => hash((leaf, ty)),
        };
        let may_be_negative_zero = match node {
            Node::Const(bits) => ty.is_float() && bits.to_u64() == Some(1 << (ty.width() - 1)),
            Node::Op { flags, .. } if flags.contains(Flags::NSZ) => true,
            Node::Op { op: Op::AddF, .. } => {
                of(0).may_be_negative_zero && of(1).may_be_negative_zero
            }
            Node::Op { op: Op::SubF, .. } => of(0).may_be_negative_zero,
            Node::Op { op: Op::SToF | Op::UToF | Op::AbsF, .. } => false,
            _ => true,
        };
        let may_be_poison = self.terms.makes_poison(term)
            || operands.iter().any(|&operand| self.traits(operand).may_be_poison);
        let interval = ty.is_narrow().then(|| self.interval(node, ty).unwrap_or(Interval::of(ty)));
        Traits { shape, bag, may_be_poison, may_be_negative_zero, interval }
    }

    fn interval(&self, node: &Node, ty: Scalar) -> Option<Interval> {
        match node {
            Node::Const(bits) => bits.to_i64(ty).map(Interval::point),
            Node::Op { op, flags, operands } => {
                let bounds = |&o: &Term| Some((self.traits(o).interval?, self.terms.type_of(o)));
                let operands: SmallVec<[_; 3]> =
                    operands.iter().map(bounds).collect::<Option<_>>()?;
                Some(Interval::of_op(*op, *flags, &operands, ty))
            }
            _ => None,
        }
    }
}

/// One pattern for all NaNs, unless their bits can be observed.
pub fn observed(bits: Bits, ty: Scalar, nan_bits: bool) -> Bits {
    match ty {
        Scalar::Float(format) if !nan_bits && bits.is_nan(ty) => Bits::from_f64(f64::NAN, format),
        _ => bits,
    }
}

/// Sums of these hashes must not collide, which rules out the faster linear ones.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
