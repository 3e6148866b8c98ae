//! A question cut out of the arena. What lies beyond the cut is an unknown, so a proof holds for
//! the whole, and the copies of a loop body all give the same window.

use super::{
    Pair,
    arena::{Arena, Traits},
    samples::Model,
};
use crate::ir::{Bits, Flags, Interval, Node, Op, Scalar, Term, Terms};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;

const TOP: usize = 6;

/// How many terms count as near a root.
pub const NEAR: usize = 128;

/// The most terms of one side that go to a solver. Z3 cannot be stopped while it reads them.
const FAR: usize = 10_000;

/// How much of the terms a window shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The difference, but only the top of the source: the target may have dropped the rest.
    Top,
    /// What is near the roots and on one side only.
    Difference,
    /// What is near the roots or the facts.
    Near,
    /// What is on one side only.
    Far,
    All,
}

pub struct Window {
    pub terms: Terms,
    pub facts: Vec<Term>,
    pub source: Term,
    pub target: Term,
    pub reach: Reach,
    /// The arena's term for each one here.
    origins: FxHashMap<Term, Term>,
    is_cut: bool,
}

/// Equal keys mean the same question.
pub type Key = (Vec<(Node, Scalar)>, Vec<Term>);

impl Window {
    pub fn new(arena: &Arena, facts: &[Term], (source, target): Pair, reach: Reach) -> Window {
        let size = if matches!(reach, Reach::Far | Reach::All) { FAR } else { NEAR };
        let near = |roots: &[Term], size| nearest(&arena.terms, roots, size, |_| false);
        let (left, right) = (near(&[source], size), near(&[target], size));
        let (facts, shown): (_, FxHashSet<Term>) = match reach {
            Reach::Top => {
                let top = left.iter().take(TOP).filter(|&term| !right.contains(term));
                (&[][..], top.chain(right.difference(&left)).copied().collect())
            }
            Reach::Difference | Reach::Far => {
                (&[][..], left.symmetric_difference(&right).copied().collect())
            }
            Reach::Near | Reach::All => {
                let known = near(facts, size + 16 * facts.len());
                (facts, left.into_iter().chain(right).chain(known).collect())
            }
        };
        let roots = [&[source, target], facts].concat();
        let mut inside = nearest(&arena.terms, &roots, usize::MAX, |term| !shown.contains(&term));
        let edge = inside.iter().flat_map(|&term| arena.terms.node(term).operands()).collect_vec();
        inside.extend(roots.into_iter().chain(edge));

        let (mut terms, mut copies, mut is_cut) = (Terms::default(), FxHashMap::default(), false);
        // The order of discovery is the same in every copy of a body. That of the arena is not.
        let mut stack = inside.into_iter().collect_vec();
        while let Some(&term) = stack.last() {
            let (node, ty) = (arena.terms.node(term), arena.terms.type_of(term));
            let operands = node.operands();
            let is_unknown =
                matches!(node, Node::Var { .. }) || !operands.is_empty() && !shown.contains(&term);
            let missing = operands.iter().find(|o| !is_unknown && !copies.contains_key(*o));
            if let Some(&operand) = missing {
                stack.push(operand);
                continue;
            }
            stack.pop();
            if !copies.contains_key(&term) {
                is_cut |= is_unknown && !operands.is_empty();
                let Traits { interval, may_be_poison, .. } = arena.traits(term);
                let copy = match (is_unknown, interval) {
                    (true, Some(interval)) => unknown_in(&mut terms, interval, ty, may_be_poison),
                    (true, None) => terms.var(ty, may_be_poison),
                    (false, _) => terms.add(node.substitute(|operand| copies[&operand]), ty),
                };
                copies.insert(term, copy);
            }
        }
        let facts = facts.iter().map(|fact| copies[fact]).collect();
        let (source, target) = (copies[&source], copies[&target]);
        let origins = copies.into_iter().map(|(term, copy)| (copy, term)).collect();
        Window { terms, facts, source, target, reach, origins, is_cut }
    }

    pub fn size(&self) -> usize {
        self.origins.len()
    }

    pub fn roots(&self) -> Vec<Term> {
        [&[self.source, self.target], &self.facts[..]].concat()
    }

    pub fn key(&self) -> Key {
        let terms = self.terms.reachable(self.roots()).into_iter();
        let nodes = terms.map(|term| (self.terms.node(term).clone(), self.terms.type_of(term)));
        (nodes.collect(), self.roots())
    }

    /// Whether a model of the window shows that there is no proof for the whole.
    pub fn is_exact(&self) -> bool {
        let is_open = |&term: &Term| match self.terms.node(term) {
            Node::Op { op, flags, .. } => {
                flags.intersects(Flags::LICENSES) || matches!(op, Op::Math(_) | Op::Fma | Op::RemF)
            }
            _ => false,
        };
        !self.is_cut && !self.origins.keys().any(is_open)
    }

    /// Whether the bits of a NaN can matter here. They cannot if nothing inside reads them and the
    /// source may give any NaN.
    pub fn shows_nan_bits(&self) -> bool {
        let is_float = |term| self.terms.type_of(term).is_float();
        let reads = |&term: &Term| match self.terms.node(term) {
            Node::Op { op: Op::Bitcast | Op::CopySign, operands, .. }
            | Node::Apply { operands, .. } => operands.iter().copied().any(is_float),
            _ => false,
        };
        let is_open = matches!(self.terms.node(self.source), Node::Op { op, .. } if op.makes_nan());
        is_float(self.source) && !is_open || self.origins.keys().any(reads)
    }

    pub fn allows_any_zero(&self) -> bool {
        matches!(self.terms.node(self.source), Node::Op { flags, .. } if flags.contains(Flags::NSZ))
    }

    /// A model in the arena's terms.
    pub fn outside(&self, model: &Model) -> Model {
        let known =
            |(term, bits): (&Term, &_)| Some((*self.origins.get(term)?, Clone::clone(bits)));
        model.iter().filter_map(known).collect()
    }

    /// The terms, and the same question with the source's freedom used up: it rounds as IEEE 754
    /// does, and a function of constants has the value that the interpreter finds.
    ///
    /// The target keeps its licenses, unless both sides are plain arithmetic and the source has them
    /// throughout.
    pub fn settled(&self) -> (Terms, Pair) {
        let mut terms = self.terms.clone();
        let [left, right] = [self.source, self.target].map(|root| terms.reachable([root]));
        let (mut allowed, mut needed) = (Flags::all(), Flags::empty());
        for term in left.iter().chain(&right) {
            let Node::Op { op, flags, .. } = terms.node(*term) else { continue };
            match op {
                Op::NegF if *term != self.source => {}
                Op::AddF | Op::SubF | Op::MulF | Op::DivF | Op::NegF => {
                    allowed &= if left.binary_search(term).is_ok() { *flags } else { allowed };
                }
                _ => allowed = Flags::empty(),
            }
            needed |= *flags & Flags::LICENSES;
        }
        let is_op = matches!(terms.node(self.source), Node::Op { .. });
        let settles_both = is_op && !needed.is_empty() && allowed.contains(needed);
        let mut images = FxHashMap::default();
        for &term in left.iter().merge(&right).dedup() {
            if !settles_both && right.binary_search(&term).is_ok() {
                images.insert(term, term);
                continue;
            }
            let ty = terms.type_of(term);
            let mut node = terms.node(term).substitute(|operand| images[&operand]);
            if let Node::Op { op, flags, operands } = &mut node {
                flags.remove(Flags::LICENSES);
                let folded = terms.fold(*op, *flags, operands, ty).filter(|_| !settles_both);
                node = folded.and_then(|outcome| outcome.bits()).map_or(node, Node::Const);
            }
            images.insert(term, terms.add(node, ty));
        }
        (terms, (images[&self.source], images[&self.target]))
    }
}

/// Up to `size` terms under the roots, the nearest first, without those at which to `stop`.
pub fn nearest(
    terms: &Terms,
    roots: &[Term],
    size: usize,
    mut stop: impl FnMut(Term) -> bool,
) -> IndexSet<Term, FxBuildHasher> {
    let (mut found, mut seen) = (IndexSet::default(), FxHashSet::default());
    let mut queue = VecDeque::from_iter(roots.iter().copied());
    while let Some(term) = queue.pop_front().filter(|_| found.len() < size) {
        if seen.insert(term) && !stop(term) {
            found.insert(term);
            queue.extend(terms.node(term).operands());
        }
    }
    found
}

/// An unknown that has exactly the values of an interval, and no more bits than they need. With it
/// a rewrite that rests on a range, such as `divsi` to `divui`, is still a small question.
fn unknown_in(terms: &mut Terms, range: Interval, ty: Scalar, may_be_poison: bool) -> Term {
    let digits = 128 - range.high.max(!range.low).leading_zeros();
    let (width, least, [raise, lower, extend]) = match range.low {
        0.. if digits > 0 => (digits, 0, [Op::MaxU, Op::MinU, Op::ExtU]),
        _ => (digits + 1, -1 << digits, [Op::MaxS, Op::MinS, Op::ExtS]),
    };
    let narrow = Scalar::Int(width);
    let mut term = terms.var(narrow, may_be_poison);
    for (op, end, limit) in [(raise, range.low, least), (lower, range.high, !(-1 << digits))] {
        if end != limit {
            let end = terms.add(Node::Const(Bits::wrap(end, narrow)), narrow);
            term = terms.op(op, &[term, end], narrow);
        }
    }
    if narrow == ty { term } else { terms.op(extend, &[term], ty) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::tests::interpret;

    #[test]
    fn an_unknown_takes_exactly_the_values_of_its_interval() {
        for (low, high) in (-4..4).flat_map(|low| (low..4).map(move |high| (low, high))) {
            let mut terms = Terms::default();
            let term = unknown_in(&mut terms, Interval { low, high }, Scalar::Int(3), false);
            let values = (0..8).map(|input| interpret(&terms, term, &|_| Some(input)).unwrap());
            assert_eq!(values.sorted().dedup().collect_vec(), Vec::from_iter(low..=high));
        }
    }
}
