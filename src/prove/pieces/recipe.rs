//! What a state is made of, whatever the subscripts and the order of the loops.
//!
//! A recipe is the hash of the expression that a cell gets if each loop runs once and each root has
//! one cell. Tiling, fusion, vectorization and copies leave it alone. It only guides guesses.

use super::cut::{Maker, Piece, State};
use crate::{
    ir::{Node, Op, Term},
    limits::with_stack,
    prove::{
        arena::{Arena, Root, Variance},
        normal::{Action, Step},
    },
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Recipe {
    hash: u64,
    /// It depends on an input or on an earlier piece, unlike padding or a mask.
    pub has_data: bool,
}

impl Recipe {
    /// The recipes of all states. That of one which a piece makes is set by [`Recipe::follow`].
    pub fn initial(arena: &Arena, states: &[State]) -> Vec<Recipe> {
        let of = |state: &State| match state.maker {
            Maker::Given(contents) => Recipe::of_fixed(arena, contents),
            Maker::Piece(_) => Recipe::default(),
        };
        states.iter().map(of).collect()
    }

    /// Sets the recipes of a piece's outputs from those of its inputs, and gives those of its asserts.
    pub fn follow(arena: &Arena, piece: &Piece, recipes: &mut [Recipe]) -> Vec<Recipe> {
        let roots = piece.ports.iter().filter_map(|port| Some((port.root, recipes[port.input?])));
        let (terms, asserts) = Default::default();
        let mut cook = Cook { arena, roots: roots.collect(), terms, asserts };
        cook.block(&piece.steps, false);
        for port in &piece.ports {
            port.output.inspect(|&state| {
                recipes[state] = Recipe { has_data: true, ..cook.held(port.root) }
            });
        }
        cook.asserts
    }

    fn of_fixed(arena: &Arena, term: Term) -> Recipe {
        match arena.terms().constant(term).cloned().or_else(|| arena.splat_value(term)) {
            Some(bits) => Recipe::mix(bits, &[]),
            None if *arena.node(term) == Node::Poison => Recipe::default(),
            None => Recipe { has_data: true, ..Recipe::mix(term, &[]) },
        }
    }

    fn mix(function: impl Hash, parts: &[Recipe]) -> Recipe {
        let has_data = parts.iter().any(|part| part.has_data);
        let hashes = Vec::from_iter(parts.iter().map(|part| part.hash));
        Recipe { hash: FxBuildHasher.hash_one((function, hashes)), has_data }
    }
}

struct Cook<'a> {
    arena: &'a Arena,
    roots: FxHashMap<Root, Recipe>,
    terms: FxHashMap<Term, Recipe>,
    asserts: Vec<Recipe>,
}

impl Cook<'_> {
    fn block(&mut self, steps: &[Step], is_conditional: bool) {
        for step in steps {
            match &step.action {
                Action::Alloc(root) => _ = self.roots.remove(root),
                Action::Load { var, place } => _ = self.terms.insert(*var, self.held(place.root)),
                Action::Opaque { var, function, operands, roots, .. } => {
                    let mut parts = Vec::from_iter(roots.iter().map(|&root| self.held(root)));
                    parts.extend(operands.iter().map(|&operand| self.term(operand)));
                    let outcome = Recipe { has_data: true, ..Recipe::mix(function, &parts) };
                    self.terms.insert(*var, outcome);
                }
                Action::Store { value, .. } | Action::Fill { contents: value, .. } => {
                    let (root, new) = (step.writes().expect("it writes"), self.term(*value));
                    if new.has_data || !is_conditional || !self.held(root).has_data {
                        self.roots.insert(root, new);
                    }
                }
                Action::Assert(guard) => {
                    let mut parts = Vec::new();
                    guard.visit(&mut |leaf| parts.push(self.term(leaf)));
                    self.asserts.push(Recipe::mix("assert", &parts));
                }
                _ => {}
            }
            let is_conditional = is_conditional || matches!(step.action, Action::If { .. });
            step.blocks().for_each(|block| with_stack(|| self.block(block, is_conditional)));
        }
    }

    fn held(&self, root: Root) -> Recipe {
        self.roots.get(&root).copied().unwrap_or_default()
    }

    fn term(&mut self, term: Term) -> Recipe {
        let (arena, node) = (self.arena, self.arena.node(term));
        match (arena.variance(term), self.terms.get(&term)) {
            (_, Some(&known)) => return known,
            (Variance::Fixed, _) => return Recipe::of_fixed(arena, term),
            (Variance::Iteration, _) => return Recipe::mix("index", &[]),
            (Variance::Data, _) => {}
        }
        let operands = node.operands().into_iter();
        let mut parts = Vec::from_iter(operands.map(|operand| with_stack(|| self.term(operand))));
        let recipe = match node {
            Node::Op { op: Op::Select, .. } if !parts[0].has_data => {
                if parts[1].has_data || !parts[2].has_data { parts[1] } else { parts[2] }
            }
            Node::Op { op, .. } => {
                if op.commutes() {
                    parts.sort();
                }
                Recipe::mix(op, &parts)
            }
            Node::Apply { function, .. } => Recipe::mix(function, &parts),
            _ => Recipe::mix("affine", &parts),
        };
        self.terms.insert(term, recipe);
        recipe
    }
}
