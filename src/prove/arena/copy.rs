//! Copies terms into an arena of their own, numbered in the order of first use.
//!
//! Two copies of one computation then have the same [digest](Arena::digest), and a proof about the
//! copy can use nothing that the digest leaves out.

use super::{Arena, HANDLE, Index, Root, Variance};
use crate::{
    ir::{Bits, Expr, Node, Scalar, Term},
    limits::with_stack,
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3Default;

/// A longer constant is a weight, whose values no proof about a piece looks at.
const MAX_TABLE: usize = 1024;

/// A hash that is long enough to stand for what was hashed.
pub type Digest = u128;

pub struct Copier<'a> {
    from: &'a Arena,
    pub arena: Arena,
    /// The terms from outside that became unknowns, each with its copy.
    pub inputs: Vec<[Term; 2]>,
    /// Constants that become unknowns too, so that one proof serves all their values.
    pub generalized: FxHashSet<Term>,
    copies: FxHashMap<Term, Term>,
}

impl<'a> Copier<'a> {
    pub fn new(from: &'a Arena) -> Copier<'a> {
        let (inputs, generalized, copies) = Default::default();
        Copier { from, arena: Arena::new(true, from.deadline), inputs, generalized, copies }
    }

    pub fn term(&mut self, term: Term) -> Term {
        if let Some(&copy) = self.copies.get(&term) {
            return copy;
        }
        let (from, ty) = (self.from, self.from.type_of(term));
        let table = from.table_of.get(&term).map(|&id| &from.tables[id]);
        let copy = match (from.node(term), table) {
            (_, Some((shape, elements, element))) if from.is_spelled_out(term) => {
                self.arena.table(shape.clone(), elements.clone(), *element)
            }
            (Node::Var { .. }, _) | (_, Some(_)) => self.unknown(term),
            (Node::Const(_), _) if self.generalized.contains(&term) => self.unknown(term),
            (node, _) => {
                let node = with_stack(|| node.substitute(|operand| self.term(operand)));
                self.arena.add(node, ty)
            }
        };
        self.arena.ranges.extend(from.ranges.get(&term).map(|&range| (copy, range)));
        self.copies.insert(term, copy);
        copy
    }

    pub fn index(&mut self, expr: &Index) -> Index {
        expr.map(&mut |leaf| Expr::leaf(self.term(leaf)))
    }

    /// Hands on what is assumed of the products of the terms that were copied.
    pub fn copy_products(&mut self) {
        for product in self.from.small_products.iter().map(|atom| Expr::from(atom.clone())) {
            if !product.any(|leaf| !self.copies.contains_key(&leaf)) {
                let copy = self.index(&product);
                self.arena.small_products.extend(copy.terms().iter().map(|term| term.0.clone()));
            }
        }
    }

    fn unknown(&mut self, term: Term) -> Term {
        let (from, variance) = (self.from, self.from.variance(term));
        let copy = self.arena.var(from.type_of(term), variance, from.may_be_poison(term));
        self.arena.clean.extend(from.is_clean(term).then_some(copy));
        self.inputs.extend((variance == Variance::Fixed).then_some([term, copy]));
        copy
    }
}

impl Arena {
    /// A hash of `about` and of all that a proof can learn from this arena.
    pub fn digest(&self, about: impl Hash) -> Digest {
        let Arena { terms, traits, roots, ranges, small_products, clean, tables, .. } = self;
        let mut hasher = Xxh3Default::new();
        (terms, traits, roots.as_slice(), tables, about).hash(&mut hasher);
        ranges
            .iter()
            .map(|(term, it)| (term, it.low, it.high))
            .sorted()
            .collect_vec()
            .hash(&mut hasher);
        small_products.iter().sorted().collect_vec().hash(&mut hasher);
        clean.iter().sorted().collect_vec().hash(&mut hasher);
        self.owners.iter().sorted().collect_vec().hash(&mut hasher);
        hasher.digest128()
    }

    /// Whether the contents hold no poison.
    pub fn is_clean(&self, contents: Term) -> bool {
        self.clean.contains(&contents)
    }

    pub fn assume_clean(&mut self, root: Root) {
        let contents = self.initial_contents(root);
        self.clean.insert(contents);
    }

    /// Whether a copy of the contents keeps their values: they are poison, or a short table.
    pub fn is_spelled_out(&self, contents: Term) -> bool {
        let is_short = |&id: &usize| self.tables[id].1.len() <= MAX_TABLE;
        *self.node(contents) == Node::Poison || self.table_of.get(&contents).is_some_and(is_short)
    }

    /// The one value of all cells of the contents, if they are such a table.
    pub fn splat_value(&self, contents: Term) -> Option<Bits> {
        self.tables[*self.table_of.get(&contents)?].1.splat().cloned()
    }

    /// The contents that have a constant, or poison, in each cell.
    pub fn splat(&mut self, value: Term) -> Option<Term> {
        let element: Scalar = self.type_of(value);
        match self.node(value).clone() {
            Node::Const(bits) => Some(self.table(Vec::new(), bits.into(), element)),
            Node::Poison => Some(self.add(Node::Poison, HANDLE)),
            _ => None,
        }
    }

    /// The same contents, for a root that has lost its axes of size one.
    pub fn squeeze(&mut self, contents: Term) -> Term {
        let Some(&id) = self.table_of.get(&contents) else { return contents };
        let (mut shape, elements, element) = self.tables[id].clone();
        shape.retain(|size| *size != 1 && elements.len() != 1);
        self.table(shape, elements, element)
    }
}
