//! Keeps one accumulation from being taken for two in a row.
//!
//! A [flag](Flags::ACCUMULATES) lets the steps of one accumulation be reordered, but it does not say
//! where that one ends. Only its loops do. Two accumulations of which one feeds the other have the
//! same steps as one of all their terms, and yet fewer orders.

use super::{
    arena::Arena,
    normal::{Action, Step, terms_of, walk},
};
use crate::ir::{Flags, Node};
use std::slice::from_ref;

/// What the accumulations of two programs forbid a proof to do.
#[derive(Clone, Copy, Default)]
pub struct Accumulations {
    /// One of the source may take an earlier result of its own, so it may not be reordered.
    pub repeat: bool,
    /// One of the target may span several of the source, so it must be matched loop by loop.
    pub need_their_loops: bool,
}

impl Accumulations {
    /// The steps must be as they were built, before any rule has changed their loops.
    pub fn of(arena: &Arena, [source, target]: &[Vec<Step>; 2]) -> Accumulations {
        let in_source = count(arena, source);
        if in_source == 0 {
            return Accumulations::default();
        }
        let repeats = |step: &Step| {
            matches!(step.action, Action::For(_) | Action::While { .. })
                && !is_one_op(step)
                && count(arena, from_ref(step)) > 0
        };
        let repeat = walk(source).any(repeats);
        Accumulations {
            repeat,
            need_their_loops: (repeat || in_source > 1) && count(arena, target) > 0,
        }
    }

    /// Whether a loop of the source may stand for one of the target. One round several ops may not,
    /// if the other lies within an accumulation.
    pub fn may_pair(self, arena: &Arena, [source, target]: [&Step; 2]) -> bool {
        !self.need_their_loops
            || is_one_op(source)
            || !is_one_op(target)
            || count(arena, from_ref(target)) == 0
    }
}

fn count(arena: &Arena, steps: &[Step]) -> usize {
    let nodes = terms_of(arena, steps).into_iter().map(|term| arena.node(term));
    nodes
        .filter(|it| matches!(it, Node::Op { flags, .. } if flags.contains(Flags::ACCUMULATES)))
        .count()
}

fn is_one_op(step: &Step) -> bool {
    step.walk().all(|inner| inner.origin.op == step.origin.op)
}
