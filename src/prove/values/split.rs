//! Ways to split the question about a pair of terms into questions about smaller pairs.

use super::{
    Pair,
    arena::{Arena, hash},
    window::{NEAR, nearest},
};
use crate::ir::{Congruence, Flags, MathFunction, Node, Op, Term};
use itertools::Itertools;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Split {
    pub parts: Vec<Pair>,
    /// The rule by which the parts imply the whole. Without one they only help.
    pub rule: Option<&'static str>,
    /// Whether the parts are the operands, in the source's order.
    are_operands: bool,
}

impl Arena {
    /// Follows the structure that the two terms have in common.
    pub(super) fn split(&mut self, pair @ (source, target): Pair) -> Split {
        let by = |rule, parts| Split { parts, rule: Some(rule), are_operands: false };
        let congruence = self.congruence(pair);
        let alike = |&(a, b): &Pair| self.traits(a).shape == self.traits(b).shape;
        if congruence.as_ref().is_some_and(|split| split.parts.iter().all(alike)) {
            return congruence.unwrap_or_default();
        }
        let ops = [source, target].map(|term| self.applied(term).map(|(op, ..)| op));
        for op in ops.into_iter().flatten().chain([Op::Add]).unique() {
            if let Some(parts) = self.regroup(op, pair) {
                return by("regroup", parts);
            }
        }
        if let Some(licensed) = self.use_license(pair) {
            return by("fastmath", vec![licensed]);
        }
        congruence.unwrap_or_default()
    }

    /// Pairs of inner terms that agree on the samples. Once they are proved, what lies above
    /// them is a small question.
    pub(super) fn cut_points(&mut self, (source, target): Pair) -> Split {
        let Arena { terms, samples, .. } = self;
        // Terms that look constant agree by chance too often, unless they are the same float op.
        let mut key = |term| {
            let op = match terms.node(term) {
                Node::Op { op, .. } if op.makes_nan() => Some(*op),
                _ => None,
            };
            let op = if samples.varies(terms, term) { None } else { Some(op?) };
            Some((samples.fingerprint(terms, term), op))
        };
        let near = nearest(terms, &[source], NEAR, |_| false);
        let candidates = near.iter().filter_map(|&term| Some((key(term)?, term))).into_group_map();
        let mut parts = Vec::new();
        nearest(terms, &[target], NEAR, |term| {
            if near.contains(&term) {
                return true;
            }
            let partners = key(term).and_then(|key| candidates.get(&key)).into_iter().flatten();
            let pair =
                partners.map(|&partner| (partner, term)).find(|pair| *pair != (source, target));
            parts.extend(pair);
            pair.is_some()
        });
        Split { parts, ..Split::default() }
    }

    /// The target with an image in place of each of its parts.
    pub(super) fn substitute(&mut self, root: Term, split: &Split, images: Vec<Term>) -> Term {
        if split.are_operands {
            let mut images = images.into_iter();
            let node = self.terms.node(root).substitute(|old| images.next().unwrap_or(old));
            return self.add(node, self.terms.type_of(root));
        }
        // A constant has other uses, which have nothing to do with its partner.
        let images = split.parts.iter().map(|part| part.1).zip(images);
        let mut images: FxHashMap<Term, Term> =
            images.filter(|&(from, to)| from != to && self.constant(from).is_none()).collect();
        if images.is_empty() {
            return root;
        }
        let above = nearest(&self.terms, &[root], NEAR, |term| images.contains_key(&term));
        for term in above.into_iter().sorted() {
            let node = self.terms.node(term).substitute(|o| *images.get(&o).unwrap_or(&o));
            images.insert(term, self.add(node, self.terms.type_of(term)));
        }
        images[&root]
    }

    /// The pairs of operands, if both terms apply one function.
    fn congruence(&mut self, (source, target): Pair) -> Option<Split> {
        let Congruence { refines, commutes } =
            self.terms.congruence([source, target], self.options.reassoc)?;
        let [left, mut right] = [source, target].map(|term| self.terms.node(term).operands());
        if commutes {
            let straight = [(left[0], right[0]), (left[1], right[1])];
            let crossed = [(left[0], right[1]), (left[1], right[0])];
            if self.is_likelier(crossed, straight) {
                right.swap(0, 1);
            }
        }
        let parts = left.into_iter().zip(right).collect();
        Some(Split { parts, rule: refines.then_some("congruence"), are_operands: true })
    }

    fn is_likelier(&mut self, these: [Pair; 2], those: [Pair; 2]) -> bool {
        let keys: [fn(&mut Arena, Term) -> u64; 4] = [
            |_, term| term.index() as u64,
            |arena, term| arena.traits(term).shape,
            Arena::fingerprint,
            |arena, term| hash(arena.applied(term).map(|(op, ..)| op)),
        ];
        for key in keys {
            let [these, those] = [these, those]
                .map(|pairs| pairs.iter().filter(|(a, b)| key(self, *a) == key(self, *b)).count());
            if these != those || these == 2 {
                return these > those;
            }
        }
        false
    }

    /// The pair after a rewrite that a flag of the source allows, or the accuracy of its op.
    fn use_license(&mut self, (source, target): Pair) -> Option<Pair> {
        let (op, flags, operands) = self.applied(source)?;
        let (ty, other) = (self.terms.type_of(source), self.applied(target)?.0);
        let contracts = flags.contains(Flags::CONTRACT);
        Some(match (op, other) {
            (Op::AddF, Op::Fma) if contracts => (source, self.unfuse(target)?),
            (Op::Fma, Op::AddF) if contracts => (self.unfuse(source)?, target),
            (Op::SubF, Op::Fma) if contracts => {
                // The sign moves into a product, which keeps its flags.
                let negated = match self.applied(operands[1]) {
                    Some((Op::MulF, flags, factors)) => {
                        let first = self.op(Op::NegF, Flags::empty(), &factors[..1], ty);
                        self.op(Op::MulF, flags, &[first, factors[1]], ty)
                    }
                    _ => self.op(Op::NegF, Flags::empty(), &operands[1..], ty),
                };
                (self.op(Op::AddF, flags, &[operands[0], negated], ty), target)
            }
            (Op::DivF, Op::MulF) if flags.contains(Flags::ARCP) => {
                let inner =
                    if self.constant(operands[1]).is_some() { Flags::empty() } else { flags };
                let one = self.float(1.0, ty);
                let reciprocal = self.op(Op::DivF, inner, &[one, operands[1]], ty);
                (self.op(Op::MulF, flags, &[operands[0], reciprocal], ty), target)
            }
            // Two correctly rounded steps are as accurate as any library's one.
            (Op::Math(MathFunction::Rsqrt), Op::DivF) => {
                let (one, root) = (self.float(1.0, ty), self.op(Op::Sqrt, flags, &operands, ty));
                (self.op(Op::DivF, flags, &[one, root], ty), target)
            }
            _ => return None,
        })
    }
}
