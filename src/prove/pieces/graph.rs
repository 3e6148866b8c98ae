//! The e-graph of pieces.
//!
//! A class stands for what the source computes. Each member that the target adds refines that, so
//! the target may be taken to compute the source's value: no step gains from more poison. The source
//! is complete before the target comes, and a union always joins a new class of the target to one of
//! the source. So no node of the source ever rests on a refinement, which has a direction.

use super::cut::{Cut, Maker, Piece, StateId, Traits};
use crate::{ir::Term, prove::arena::Digest};
use egg::{Id, Language};
use rustc_hash::FxHashMap;

pub type EGraph = egg::EGraph<ENode, ()>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ENode {
    pub head: Head,
    pub children: Vec<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Head {
    /// A scalar or some contents that the function's inputs settle.
    Given(Term),
    /// A run of a piece, on its states and its scalars. The number tells apart runs that may differ.
    Piece(Digest, usize),
    /// What a run leaves in the root of the nth port.
    Output(usize),
}

/// The classes of one program's pieces and states, as far as they have been added.
#[derive(Clone)]
pub struct Classes {
    pub pieces: Vec<Id>,
    states: Vec<Option<Id>>,
    /// How often each piece that makes a choice has been repeated.
    repeats: FxHashMap<Id, usize>,
}

impl Classes {
    /// Adds the states that are given.
    pub fn new(egraph: &mut EGraph, cut: &Cut) -> Classes {
        let states = cut.states.iter().map(|state| match state.maker {
            Maker::Given(contents) => Some(given(egraph, contents)),
            Maker::Piece(_) => None,
        });
        Classes { pieces: Vec::new(), states: states.collect(), repeats: FxHashMap::default() }
    }

    /// Adds the next piece with its outputs, and gives its class. A choice that is made again is a
    /// new one, unless it `is_merged` with the first.
    pub fn add(&mut self, egraph: &mut EGraph, piece: &Piece, is_merged: bool) -> Id {
        let mut children = Vec::from_iter(piece.inputs().map(|state| self.of(egraph, state)));
        children.extend(piece.scalars.iter().map(|&scalar| given(egraph, scalar)));
        let node =
            |run| ENode { head: Head::Piece(piece.operator, run), children: children.clone() };
        let mut class = egraph.add(node(0));
        if piece.traits.contains(Traits::CHOOSES) && !is_merged {
            class =
                egraph.add(node(*self.repeats.entry(class).and_modify(|n| *n += 1).or_default()));
        }
        for (position, port) in piece.ports.iter().enumerate() {
            let output = ENode { head: Head::Output(position), children: vec![class] };
            port.output.inspect(|&state| self.states[state] = Some(egraph.add(output)));
        }
        self.pieces.push(class);
        class
    }

    pub fn of(&self, egraph: &EGraph, state: StateId) -> Id {
        egraph.find(self.states[state].expect("its piece has been added"))
    }
}

fn given(egraph: &mut EGraph, term: Term) -> Id {
    egraph.add(ENode { head: Head::Given(term), children: Vec::new() })
}

impl Language for ENode {
    type Discriminant = Head;

    fn discriminant(&self) -> Head {
        self.head
    }

    fn matches(&self, other: &ENode) -> bool {
        (self.head, self.len()) == (other.head, other.len())
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}
