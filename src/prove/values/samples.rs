//! The values of terms on a few fixed inputs. They suggest which terms are equal, and spare the
//! solvers most claims that are false. No proof rests on them.

use super::{
    Options, Pair,
    arena::{hash, observed},
};
use crate::ir::{Bits, Flags, Freedom, Node, Op, Outcome, Scalar, Term, Terms, eval};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const INPUTS: usize = 24;
/// The floats of these first inputs are finite. Only they are in a fingerprint, since `fastmath` lets
/// equal terms differ on the rest.
const ORDINARY: usize = 20;

/// The values of `Var` and `Apply` terms.
pub type Model = FxHashMap<Term, Bits>;

pub struct Samples {
    options: Options,
    /// The unknowns that have one value on all inputs.
    pinned: Model,
    rows: FxHashMap<Term, Box<[Sample; INPUTS]>>,
}

struct Sample {
    /// As if no op had a flag.
    bits: Bits,
    poison: bool,
    /// Another value may be right too.
    free: bool,
}

impl Samples {
    pub fn new(options: Options) -> Samples {
        Samples::pinned(options, Model::default())
    }

    pub fn pinned(options: Options, pinned: Model) -> Samples {
        Samples { options, pinned, rows: FxHashMap::default() }
    }

    /// A hash of a term's values. Floats are blurred, since `fastmath` may change their last
    /// digits or the sign of a zero.
    pub fn fingerprint(&mut self, terms: &Terms, term: Term) -> u64 {
        self.fill(terms, &[term]);
        let ty = terms.type_of(term);
        let blurred = |sample: &Sample| match ty {
            Scalar::Float(format) => {
                (sample.bits.to_f64(format) + 0.0).to_bits().wrapping_add(1 << 41) >> 42
            }
            _ => hash(&sample.bits),
        };
        hash((ty, std::array::from_fn::<_, ORDINARY, _>(|at| blurred(&self.rows[&term][at]))))
    }

    /// Whether a term has more than one value.
    pub fn varies(&mut self, terms: &Terms, term: Term) -> bool {
        self.fill(terms, &[term]);
        let row = &self.rows[&term];
        row[..ORDINARY].iter().any(|sample| sample.bits != row[0].bits)
    }

    /// An input that meets the facts, and on which the target does not refine the source. With
    /// `any_zero`, the two zeros of a float are one value.
    pub fn refute(
        &mut self,
        terms: &Terms,
        facts: &[Term],
        pair: Pair,
        any_zero: bool,
    ) -> Option<usize> {
        self.fill(terms, &[facts, &[pair.0, pair.1]].concat());
        let is_free_zero = |sample: &Sample| match terms.type_of(pair.0) {
            Scalar::Float(format) => any_zero && sample.bits.to_f64(format) == 0.0,
            _ => false,
        };
        (0..INPUTS).find(|&input| {
            let at = |term: Term| &self.rows[&term][input];
            let (source, target) = (at(pair.0), at(pair.1));
            let is_same =
                target.bits == source.bits || is_free_zero(source) && is_free_zero(target);
            !source.poison
                && !source.free
                && (target.poison || !is_same)
                && facts.iter().all(|&fact| !at(fact).poison && at(fact).bits == 1.into())
        })
    }

    /// One input, as far as the roots depend on it.
    pub fn model(&self, terms: &Terms, roots: &[Term], input: usize) -> Model {
        let inputs = (terms.reachable(roots.iter().copied()).into_iter())
            .filter(|&term| matches!(terms.node(term), Node::Var { .. } | Node::Apply { .. }));
        inputs.map(|term| (term, self.rows[&term][input].bits.clone())).collect()
    }

    fn fill(&mut self, terms: &Terms, roots: &[Term]) {
        for term in terms.pending(roots.iter().copied(), |term| self.rows.contains_key(&term)) {
            let operands = terms.node(term).operands();
            let types: SmallVec<[_; 3]> = operands.iter().map(|&o| terms.type_of(o)).collect();
            let rows: SmallVec<[_; 3]> = operands.iter().map(|o| &self.rows[o]).collect();
            let row = std::array::from_fn(|input| {
                let operands: SmallVec<[_; 3]> = rows.iter().map(|row| &row[input]).collect();
                let pinned = self.pinned.get(&term).map(|bits| Node::Const(bits.clone()));
                let node = pinned.as_ref().unwrap_or(terms.node(term));
                self.sample(node, terms.type_of(term), &operands, &types, input)
            });
            drop(rows);
            self.rows.insert(term, Box::new(row));
        }
    }

    fn sample(
        &self,
        node: &Node,
        ty: Scalar,
        operands: &[&Sample],
        types: &[Scalar],
        input: usize,
    ) -> Sample {
        let values: SmallVec<[_; 3]> = operands.iter().map(|o| Some(o.bits.clone())).collect();
        let mut poison = operands.iter().any(|operand| operand.poison);
        let mut free = operands.iter().any(|operand| operand.free);
        let bits = match node {
            Node::Const(bits) => Some(bits.clone()),
            Node::Poison => None,
            Node::Var { id, .. } => Some(arbitrary(hash((id, input)), input, ty)),
            Node::Apply { function, .. } => {
                Some(arbitrary(hash((function, &values, input)), input, ty))
            }
            Node::Op { op, flags, .. } => {
                if *op == Op::Select {
                    let arm = if operands[0].bits == 1.into() { 1 } else { 2 };
                    poison = operands[0].poison || operands[arm].poison;
                }
                poison |=
                    !flags.is_empty() && eval(*op, *flags, &values, types, ty).bits().is_none();
                let outcome = eval(*op, Flags::empty(), &values, types, ty);
                free |= flags.intersects(Flags::LICENSES)
                    || self.options.reassoc && matches!(op, Op::AddF | Op::MulF)
                    || matches!(outcome, Outcome::Free(_, freedom)
                        if self.options.nan_bits || freedom != Freedom::Payload);
                outcome.bits()
            }
            Node::Affine(_) => unreachable!("affine nodes are lowered first"),
        };
        poison |= bits.is_none();
        Sample { bits: observed(bits.unwrap_or(0.into()), ty, self.options.nan_bits), poison, free }
    }
}

/// The first inputs are small, so that they meet the bounds of loops and overflow nothing. Some
/// lie where integers wrap, and the last where floats end.
fn arbitrary(random: u64, input: usize, ty: Scalar) -> Bits {
    let small = i128::from(random >> 32) % 16;
    match (ty, input / 4) {
        (Scalar::Float(format), 0) => Bits::from_f64((small + 1) as f64 / 8.0, format),
        (Scalar::Float(format), 1) => Bits::from_f64((small - 5) as f64, format),
        (Scalar::Float(format), 5) => {
            let corners = [f64::NEG_INFINITY, f64::INFINITY, -0.0, 0.0];
            let corner = if input < ORDINARY + 2 { input } else { small as usize };
            Bits::from_f64(corners[corner % corners.len()], format)
        }
        (Scalar::Float(format), _) => Bits::from_f64(f64::from(random as i32) / 3e7, format),
        (_, 0 | 5) => Bits::wrap(small, ty),
        (_, 1) => Bits::wrap(i128::from(random as i8), ty),
        (_, 2) => {
            let extreme = BigInt::from(random & 1) << ty.width().saturating_sub(1);
            Bits::wrap_big(&(extreme + small % 4 - 2), ty)
        }
        _ => Bits::wrap(i128::from(hash(random)) << 64 | i128::from(random), ty),
    }
}
