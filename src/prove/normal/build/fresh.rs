//! Fresh memory whose bits the source may mask off.
//!
//! A fresh cell is taken for poison. In the target that is only cautious, but in the source it
//! would excuse a value that is defined, such as `x & 0`. So a root of the source whose fresh bits
//! may get to a masking op starts with arbitrary values instead, which is one right way to run it.

use super::Builder;
use crate::{
    ir::{Node, Op, Term},
    problem::Side,
    prove::{
        arena::{Arena, Root},
        normal::{Action, Step, walk},
    },
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Term(Term),
    Root(Root),
}

impl Builder<'_> {
    /// Notes the operands of an op that can turn a fresh bit into a defined one, or drop it.
    pub(super) fn note_masking(&mut self, op: Op, operands: &[Term]) {
        match op {
            _ if self.side == Side::Target => {}
            Op::And | Op::Or => self.masked.extend(operands),
            Op::Shl | Op::ShrU | Op::ShrS => self.masked.push(operands[0]),
            _ => {}
        }
    }

    /// Learns which fresh allocations those operands may come from.
    pub(super) fn trace_fresh_bits(&mut self) {
        if self.masked.is_empty() || self.fresh.is_empty() {
            return;
        }
        let sources = sources(&self.steps);
        let mut pending = self.masked.iter().copied().map(Holder::Term).collect_vec();
        let mut seen = FxHashSet::default();
        while let Some(holder) = pending.pop() {
            if seen.insert(holder) {
                pending.extend(sources.get(&holder).into_iter().flatten());
                if let Holder::Term(term) = holder {
                    pending.extend(moved(self.arena, term).into_iter().map(Holder::Term));
                }
            }
        }
        // A recursive call may hand its buffers to any of the ops.
        let recurses = !self.analysis.recursive.is_empty();
        let reached =
            self.fresh.iter().filter(|(root, _)| recurses || seen.contains(&Holder::Root(*root)));
        self.analysis.arbitrary.extend(reached.map(|(_, site)| site.clone()));
    }
}

/// Where the steps put bits from.
fn sources(steps: &[Step]) -> FxHashMap<Holder, Vec<Holder>> {
    let mut sources = FxHashMap::<_, Vec<_>>::default();
    for step in walk(steps) {
        let roots = step.reads().iter().copied().map(Holder::Root);
        let (holder, terms) = match &step.action {
            Action::Load { var, .. } => (Holder::Term(*var), &[][..]),
            Action::Opaque { var, operands, .. } => (Holder::Term(*var), &operands[..]),
            Action::Store { place, value } => {
                (Holder::Root(place.root), std::slice::from_ref(value))
            }
            Action::Fill { root, contents } => {
                (Holder::Root(*root), std::slice::from_ref(contents))
            }
            _ => continue,
        };
        sources
            .entry(holder)
            .or_default()
            .extend(roots.chain(terms.iter().copied().map(Holder::Term)));
    }
    sources
}

/// The operands whose fresh bits may still be fresh bits in a term. Any other op gives poison.
fn moved(arena: &Arena, term: Term) -> Vec<Term> {
    match arena.node(term) {
        Node::Op { op: Op::Select, operands, .. } => operands[1..].to_vec(),
        Node::Op { op: Op::Trunc | Op::ExtS | Op::ExtU | Op::Bitcast, operands, .. } => {
            vec![operands[0]]
        }
        Node::Apply { operands, .. } => operands.to_vec(),
        _ => Vec::new(),
    }
}
