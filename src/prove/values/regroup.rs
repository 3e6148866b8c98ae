//! Sums, products and the like, in any order and grouping.
//!
//! Both nests are taken apart from the top at once, so a part that they share cancels unopened.

use super::{Pair, arena::Arena};
use crate::ir::{Bits, Flags, Node, Op, Scalar, Term};
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The most copies of one operand that are written out again.
const MAX_COPIES: usize = 16;

/// A term, and how often a nest has it.
type Weighted = (Term, BigInt);

struct Nests<'a> {
    arena: &'a mut Arena,
    op: Op,
    ty: Scalar,
    /// The flags that every opened op of the source has.
    allowed: Flags,
    /// The flags that some opened op of the target has.
    needed: Flags,
    /// Whether anything was found on both sides.
    progress: bool,
}

impl Arena {
    /// Smaller pairs whose refinement implies that of two nests of `op`.
    ///
    /// The integer ops here are associative, commutative, and poison exactly when an operand is. A
    /// float op is opened in the source only under `reassoc`.
    pub(super) fn regroup(&mut self, op: Op, (source, target): Pair) -> Option<Vec<Pair>> {
        let ty = self.terms.type_of(source);
        let op = if op == Op::SubF { Op::AddF } else { op };
        let neutral = self.add(Node::Const(op.identity(ty).filter(|_| op.associates())?), ty);
        let (allowed, needed) = (Flags::all(), Flags::empty());
        let mut nests = Nests { arena: self, op, ty, allowed, needed, progress: false };
        if ty.is_float() {
            nests.open(source, 0)?;
        }
        let mut leaves = nests.flatten([source, target]);
        if !nests.allowed.contains(nests.needed) {
            return None;
        }
        // Adding +0.0 changes nothing but -0.0.
        let signs = [source, target].map(|sum| nests.arena.traits(sum).may_be_negative_zero);
        let drops_zero =
            op == Op::AddF && (nests.allowed.contains(Flags::NSZ) || signs == [false; 2]);
        let zero = drops_zero.then(|| nests.arena.float(0.0, ty));
        for side in &mut leaves {
            side.retain(|(leaf, _)| *leaf != neutral && Some(*leaf) != zero);
        }
        let mut pairs = nests.pair_off(&mut leaves, |arena, leaf| arena.traits(leaf).shape);
        if leaves.iter().any(|side| side.len() > 1) {
            pairs.extend(nests.pair_off(&mut leaves, Arena::fingerprint));
        }
        // Floats may be merged and then regrouped, but one that is split would round anew.
        let splits = leaves[1].len() > 1 || leaves[1].iter().any(|(_, copies)| !copies.is_one());
        if !nests.progress || ty.is_float() && splits {
            return None;
        }
        let [source_rest, target_rest] = leaves.map(|side| nests.join(side, neutral));
        pairs.push((source_rest?, target_rest?));
        Some(pairs)
    }

    /// A product and a sum that `contract` lets become the given fused op.
    pub(super) fn unfuse(&mut self, term: Term) -> Option<Term> {
        let (Op::Fma, flags, operands) = self.applied(term)? else { return None };
        let (flags, ty) = (flags | Flags::CONTRACT, self.terms.type_of(term));
        let product = self.op(Op::MulF, flags, &operands[..2], ty);
        Some(self.op(Op::AddF, flags, &[product, operands[2]], ty))
    }
}

impl Nests<'_> {
    /// What each side combines, without what both have equally often.
    fn flatten(&mut self, roots: [Term; 2]) -> [Vec<Weighted>; 2] {
        let mut queue = BTreeMap::<Term, [Option<BigInt>; 2]>::new();
        for (side, root) in roots.into_iter().enumerate() {
            queue.entry(root).or_default()[side] = Some(BigInt::one());
        }
        let mut leaves = [Vec::new(), Vec::new()];
        // Users come before their operands, so a weight is complete when its term is taken.
        while let Some((term, weights)) = queue.pop_last() {
            let weights = weights.map(|weight| weight.map(|weight| self.reduce(weight)));
            if weights[0] == weights[1] {
                self.progress = true;
                continue;
            }
            for (side, weight) in weights.into_iter().enumerate() {
                let Some(weight) = weight else { continue };
                let Some(parts) = self.open(term, side) else {
                    leaves[side].push((term, weight));
                    continue;
                };
                for (part, factor) in parts {
                    *queue.entry(part).or_default()[side].get_or_insert_default() +=
                        factor * &weight;
                }
            }
        }
        leaves
    }

    fn reduce(&self, weight: BigInt) -> BigInt {
        match self.op {
            Op::Add => Bits::wrap_big(&weight, self.ty).signed(self.ty),
            Op::Xor => weight % 2,
            Op::Mul | Op::AddF | Op::MulF => weight,
            _ => BigInt::one(),
        }
    }

    /// The operands of a term that belongs to the nest. Side 0 is the source.
    fn open(&mut self, term: Term, side: usize) -> Option<Vec<Weighted>> {
        let fused = (side == 1 && self.op == Op::AddF).then(|| self.arena.unfuse(term)).flatten();
        let (op, mut flags, operands) = self.arena.applied(fused.unwrap_or(term))?;
        let (a, b) = (operands[0], *operands.get(1)?);
        let factor = |term| Some(self.arena.constant(term)?.signed(self.ty));
        let parts = match (self.op, op) {
            _ if op == self.op => vec![(a, 1.into()), (b, 1.into())],
            (Op::Add, Op::Sub) => vec![(a, 1.into()), (b, (-1).into())],
            (Op::Add, Op::Mul) => {
                vec![factor(b).map(|by| (a, by)).or_else(|| Some((b, factor(a)?)))?]
            }
            (Op::Add, Op::Shl) => {
                let by = factor(b)?.to_u32().filter(|by| *by < self.ty.width())?;
                vec![(a, BigInt::one() << by)]
            }
            (Op::AddF, Op::SubF) => {
                let negated = self.arena.op(Op::NegF, Flags::empty(), &[b], self.ty);
                vec![(a, 1.into()), (negated, 1.into())]
            }
            _ => return None,
        };
        if side == 1 {
            // An overflow flag speaks of one grouping only.
            if !self.ty.is_float() && !flags.is_empty() {
                return None;
            }
            self.needed |= flags;
            return Some(parts);
        }
        if self.arena.options.reassoc && op != Op::SubF {
            flags |= Flags::REASSOC;
        }
        if matches!(self.op, Op::AddF | Op::MulF) && !flags.contains(Flags::REASSOC) {
            return None;
        }
        self.allowed &= flags;
        Some(parts)
    }

    /// Takes out the leaves that have the same key and weight on both sides.
    fn pair_off(
        &mut self,
        [sources, targets]: &mut [Vec<Weighted>; 2],
        key: impl Fn(&mut Arena, Term) -> u64,
    ) -> Vec<Pair> {
        let mut waiting = FxHashMap::<_, Vec<Term>>::default();
        for (leaf, weight) in sources.drain(..).rev() {
            waiting.entry((key(self.arena, leaf), weight)).or_default().push(leaf);
        }
        let mut pairs = Vec::new();
        targets.retain(|(leaf, weight)| {
            let partner = waiting.get_mut(&(key(self.arena, *leaf), weight.clone()));
            partner.and_then(Vec::pop).map(|partner| pairs.push((partner, *leaf))).is_none()
        });
        for ((_, weight), leaves) in waiting {
            sources.extend(leaves.into_iter().map(|leaf| (leaf, weight.clone())));
        }
        self.progress |= !pairs.is_empty();
        pairs
    }

    /// A nest of the leaves, without flags. The constants come first, so that they fold.
    fn join(&mut self, mut leaves: Vec<Weighted>, neutral: Term) -> Option<Term> {
        leaves.sort_by_key(|(leaf, _)| (self.arena.constant(*leaf).is_none(), *leaf));
        let (arena, ty, mut operands) = (&mut *self.arena, self.ty, Vec::new());
        for (leaf, weight) in leaves {
            if weight.is_zero() && !arena.traits(leaf).may_be_poison {
                continue;
            }
            if weight.is_zero() || self.op == Op::Add && !weight.is_one() {
                let weight = arena.add(Node::Const(Bits::wrap_big(&weight, ty)), ty);
                operands.push(arena.op(Op::Mul, Flags::empty(), &[leaf, weight], ty));
            } else {
                operands.extend(vec![leaf; weight.to_usize().filter(|n| *n <= MAX_COPIES)?]);
            }
        }
        let join = |a, b| arena.op(self.op, Flags::empty(), &[a, b], ty);
        Some(operands.into_iter().reduce(join).unwrap_or(neutral))
    }
}
