//! The terms and buffers of both programs, with what is known about each term.

mod copy;
mod lift;
mod ranges;
#[cfg(test)]
mod tests;
mod unbranch;

pub use copy::{Copier, Digest};
pub use ranges::shorten_quotients;

use crate::{
    ir::{
        Atom, Bits, Cond, Elements, Expr, Flags, IntPredicate, Interval, Name, Node, Op, Outcome,
        Scalar, Term, Terms,
    },
    limits::Deadline,
    problem::Side,
};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

/// An exact expression over terms.
pub type Index = Expr<Term>;

/// A condition on terms. It is about their values alone: see [`Arena::defined`] for poison.
///
/// Where a step's guard holds, and wherever a run uses a bound or a subscript, no leaf is poison.
pub type Guard = Cond<Term>;

/// The type of a term that stands for a buffer's contents, or for a value without semantics.
pub const HANDLE: Scalar = Scalar::Index;

/// A buffer that overlaps no other. It has a cell at every tuple of integers, since bounds are a
/// separate obligation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Root(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RootInfo {
    pub role: Role,
    pub element: Scalar,
    pub rank: usize,
}

/// What a root is. All but a local one is the same root in both programs, and is observed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Argument(usize),
    Global(Name),
    Result(usize),
    /// The sizes of a tensor result.
    Shape(usize),
    /// The nth allocation that is returned or shown to an opaque op.
    Escaped(usize),
    /// One cell that sums up the events so far.
    World,
    Local(u32),
}

/// What a term depends on. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variance {
    /// Only the function's inputs, so it has one value in a run.
    Fixed,
    Iteration,
    Data,
}

#[derive(Clone, Copy, Hash)]
struct Traits {
    variance: Variance,
    may_be_poison: bool,
}

#[derive(Default)]
pub struct Arena {
    terms: Terms,
    traits: Vec<Traits>,
    roots: IndexSet<RootInfo>,
    /// The sizes of a root in the source and in the target.
    sizes: [FxHashMap<Root, Vec<Index>>; 2],
    /// The ranges that are narrower than their types'.
    ranges: FxHashMap<Term, Interval>,
    /// Products that are part of a total trip count of the source.
    small_products: FxHashSet<Atom<Term>>,
    lifted: FxHashMap<Term, lift::Lifted>,
    initial_contents: FxHashMap<Root, Term>,
    owners: FxHashMap<Term, Root>,
    /// The contents that hold no poison.
    clean: FxHashSet<Term>,
    tables: Vec<(Vec<i128>, Elements, Scalar)>,
    /// The positions in `tables`, by a hash that does not read all of a weight.
    similar_tables: FxHashMap<u64, Vec<usize>>,
    table_of: FxHashMap<Term, usize>,
    input_may_be_poison: bool,
    /// For the questions that building a term puts to isl.
    deadline: Deadline,
}

impl Arena {
    pub fn new(input_may_be_poison: bool, deadline: Deadline) -> Arena {
        Arena { input_may_be_poison, deadline, ..Arena::default() }
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn node(&self, term: Term) -> &Node {
        self.terms.node(term)
    }

    pub fn type_of(&self, term: Term) -> Scalar {
        self.terms.type_of(term)
    }

    pub fn variance(&self, term: Term) -> Variance {
        self.traits[term.index()].variance
    }

    pub fn may_be_poison(&self, term: Term) -> bool {
        self.traits[term.index()].may_be_poison
    }

    pub fn is_induction_variable(&self, term: Term) -> bool {
        matches!(self.node(term), Node::Var { .. }) && self.variance(term) == Variance::Iteration
    }

    pub fn root(&mut self, role: Role, element: Scalar, rank: usize) -> Root {
        Root(self.roots.insert_full(RootInfo { role, element: word(element), rank }).0 as u32)
    }

    pub fn local(&mut self, element: Scalar, rank: usize) -> Root {
        self.root(Role::Local(self.roots.len() as u32), element, rank)
    }

    pub fn world(&mut self) -> Root {
        self.root(Role::World, HANDLE, 0)
    }

    pub fn set_sizes(&mut self, side: Side, root: Root, sizes: &[Index]) {
        self.sizes[side as usize].insert(root, sizes.to_vec());
    }

    /// For a root that both programs are given.
    pub fn set_input_sizes(&mut self, root: Root, sizes: &[Index]) {
        [Side::Source, Side::Target].into_iter().for_each(|side| self.set_sizes(side, root, sizes));
    }

    pub fn sizes(&self, side: Side, root: Root) -> Option<&[Index]> {
        let known = self.sizes[side as usize].get(&root).map(Vec::as_slice);
        known.or((self.info(root).rank == 0).then_some(&[]))
    }

    pub fn info(&self, root: Root) -> &RootInfo {
        &self.roots[root.0 as usize]
    }

    pub fn is_local(&self, root: Root) -> bool {
        matches!(self.info(root).role, Role::Local(_))
    }

    pub fn var(&mut self, ty: Scalar, variance: Variance, may_be_poison: bool) -> Term {
        self.traits.push(Traits { variance, may_be_poison });
        self.terms.var(word(ty), may_be_poison)
    }

    pub fn argument(&mut self, ty: Scalar) -> Term {
        self.var(ty, Variance::Fixed, self.input_may_be_poison)
    }

    /// A new variable with the type, traits and range of `term`.
    pub fn var_like(&mut self, term: Term) -> Term {
        let var = self.var(self.type_of(term), self.variance(term), self.may_be_poison(term));
        if let Some(&range) = self.ranges.get(&term) {
            self.ranges.insert(var, range);
        }
        var
    }

    /// A new variable that counts from `lower` to below `upper`.
    pub fn induction_variable(&mut self, [lower, upper, step]: [&Index; 3]) -> Term {
        let var = self.var(Scalar::Index, Variance::Iteration, false);
        let low = self.range(lower).low;
        let mut high = self.range(upper).high.saturating_sub(1).max(low);
        if let (Some(first), Some(step @ 2..)) = (lower.as_constant(), step.as_constant()) {
            high -= high.saturating_sub(first) % step;
        }
        self.narrow(var, Interval { low, high });
        var
    }

    /// Adds a node as it is.
    pub fn add(&mut self, node: Node, ty: Scalar) -> Term {
        let term = self.terms.add(node, word(ty));
        if term.index() == self.traits.len() {
            let mut traits =
                Traits { variance: Variance::Fixed, may_be_poison: self.terms.makes_poison(term) };
            for operand in self.node(term).operands() {
                traits.variance = traits.variance.max(self.variance(operand));
                traits.may_be_poison |= self.may_be_poison(operand);
            }
            self.traits.push(traits);
        }
        term
    }

    pub fn int(&mut self, value: i128, ty: Scalar) -> Term {
        self.add(Node::Const(Bits::wrap(value, ty)), ty)
    }

    pub fn as_int(&self, term: Term) -> Option<i128> {
        let ty = self.type_of(term);
        self.terms.constant(term).filter(|_| !ty.is_float())?.to_i64(ty).map(i128::from)
    }

    /// The low bits of an expression.
    pub fn affine(&mut self, mut expr: Index, ty: Scalar) -> Term {
        // The lane of a mask then looks the same, however it was computed.
        if let ([(Atom::Select(choice), 1)], 0) = (expr.terms(), expr.offset())
            && !expr.any(|leaf| self.may_be_poison(leaf))
        {
            expr = Expr::select(self.settle(&choice.0), choice.1.clone(), choice.2.clone());
        }
        match (expr.as_constant(), expr.as_leaf()) {
            (Some(value), _) => self.int(value, ty),
            (_, Some(leaf)) if self.type_of(leaf) == word(ty) => leaf,
            _ => self.add(Node::Affine(expr.into()), ty),
        }
    }

    /// Subscripts or sizes as terms of type `index`.
    pub fn indices<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Index>) -> Vec<Term> {
        exprs.into_iter().map(|expr| self.affine(expr.clone(), Scalar::Index)).collect()
    }

    /// Like [`affine`](Self::affine), but poison if one of `leaves` is, even one that cancelled.
    pub fn affine_of(&mut self, expr: Index, leaves: &[Term], ty: Scalar) -> Term {
        let mut value = self.affine(expr.clone(), ty);
        for &leaf in leaves {
            if self.may_be_poison(leaf) && !expr.any(|kept| kept == leaf) {
                let defined = self.defined(leaf);
                let cond = self.truth(&defined);
                value = self.select(cond, value, value);
            }
        }
        value
    }

    /// A guard as an `i1`, which is poison if a leaf is.
    pub fn truth(&mut self, guard: &Guard) -> Term {
        let mut leaf = None;
        guard.visit(&mut |term| leaf = Some(term));
        match leaf {
            Some(leaf) if self.type_of(leaf) == Scalar::BOOL && *guard == Cond::truth(leaf) => leaf,
            _ => self.affine(guard.clone().value(), Scalar::BOOL),
        }
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Term, right: Term) -> Term {
        self.op(Op::CmpI(predicate), Flags::empty(), &[left, right], Scalar::BOOL)
    }

    pub fn select(&mut self, cond: Term, then: Term, otherwise: Term) -> Term {
        self.op(Op::Select, Flags::empty(), &[cond, then, otherwise], self.type_of(then))
    }

    /// An op. Constants are folded, and arithmetic on induction variables is made affine.
    pub fn op(&mut self, op: Op, flags: Flags, operands: &[Term], ty: Scalar) -> Term {
        if let Some(folded) = self.fold(op, flags, operands, ty) {
            return folded;
        }
        let variance = operands.iter().map(|&operand| self.variance(operand)).max();
        if variance == Some(Variance::Iteration)
            && let Some(lifted) = self.lift_op(op, flags, operands, ty)
            && let Some(expr) = self.plain(lifted)
        {
            return self.affine(expr, ty);
        }
        self.add(Node::Op { op, flags, operands: operands.into() }, ty)
    }

    pub fn apply(
        &mut self,
        function: &str,
        operands: &[Term],
        ty: Scalar,
        may_be_poison: bool,
    ) -> Term {
        self.add(
            Node::Apply { function: function.into(), may_be_poison, operands: operands.into() },
            ty,
        )
    }

    /// What `root` holds when the function starts.
    pub fn initial_contents(&mut self, root: Root) -> Term {
        if let Some(&contents) = self.initial_contents.get(&root) {
            return contents;
        }
        let contents = self.var(HANDLE, Variance::Fixed, false);
        self.initial_contents.insert(root, contents);
        self.owners.insert(contents, root);
        self.clean.extend((!self.input_may_be_poison).then_some(contents));
        contents
    }

    /// A word for a term that the inputs settle, and that is no input itself.
    pub fn describe_given(&self, term: Term) -> String {
        match self.owners.get(&term) {
            Some(&root) => self.info(root).role.to_string(),
            None if *self.node(term) == Node::Poison => "poison".into(),
            None => "constant".into(),
        }
    }

    /// New contents for `root`, of which nothing is known.
    pub fn unknown_contents(&mut self, root: Root) -> Term {
        let contents = self.var(HANDLE, Variance::Data, false);
        self.owners.insert(contents, root);
        contents
    }

    /// New contents that may be any values, but no poison.
    pub fn arbitrary_contents(&mut self) -> Term {
        let contents = self.var(HANDLE, Variance::Fixed, false);
        self.clean.insert(contents);
        contents
    }

    /// The root whose initial or unknown contents these are.
    pub fn root_with_contents(&self, contents: Term) -> Option<Root> {
        self.owners.get(&contents).copied()
    }

    /// Constant contents: one element for all cells, or each cell's in row-major order.
    pub fn table(&mut self, shape: Vec<i128>, elements: Elements, element: Scalar) -> Term {
        let similar = self.similar_tables.entry(elements.glance()).or_default();
        let table = (shape, elements, word(element));
        let id =
            similar.iter().copied().find(|&id| self.tables[id] == table).unwrap_or_else(|| {
                similar.push(self.tables.len());
                self.tables.push(table);
                self.tables.len() - 1
            });
        let contents = self.apply(&format!("table{id}"), &[], HANDLE, false);
        self.table_of.insert(contents, id);
        self.clean.insert(contents);
        contents
    }

    /// The value in one cell of `contents`.
    pub fn cell(&mut self, contents: Term, subscripts: &[Index], ty: Scalar) -> Term {
        if *self.node(contents) == Node::Poison {
            return self.add(Node::Poison, ty);
        }
        if let Some(bits) = self.table_entry(contents, subscripts) {
            return self.add(Node::Const(bits), ty);
        }
        static FUNCTION: LazyLock<Name> = LazyLock::new(|| CELL.into());
        let at = subscripts.iter().map(|subscript| self.affine(subscript.clone(), Scalar::Index));
        let operands = [contents].into_iter().chain(at).collect();
        let may_be_poison = !self.clean.contains(&contents);
        self.add(Node::Apply { function: FUNCTION.clone(), may_be_poison, operands }, ty)
    }

    /// Adds a node whose operands were replaced, and folds it as if it were new.
    pub fn rebuild(&mut self, node: Node, ty: Scalar) -> Term {
        match node {
            Node::Op { op, flags, operands } => self.op(op, flags, &operands, ty),
            Node::Apply { function, operands, .. } if &*function == CELL => {
                let subscripts: Vec<_> =
                    operands[1..].iter().map(|&s| self.ring_value(s)).collect();
                self.cell(operands[0], &subscripts, ty)
            }
            node => self.add(node, ty),
        }
    }

    fn table_entry(&self, contents: Term, subscripts: &[Index]) -> Option<Bits> {
        let (shape, elements, _) = &self.tables[*self.table_of.get(&contents)?];
        if let Some(splat) = elements.splat() {
            return Some(splat.clone());
        }
        let position =
            subscripts.iter().zip(shape).try_fold(0, |position, (subscript, size)| {
                subscript
                    .as_constant()
                    .filter(|at| (0..*size).contains(at))
                    .map(|at| position * size + at)
            })?;
        elements.get(position as usize)
    }

    fn fold(&mut self, op: Op, flags: Flags, operands: &[Term], ty: Scalar) -> Option<Term> {
        match (op, operands) {
            (Op::Select, &[cond, then, otherwise]) => {
                let same = then == otherwise && !self.may_be_poison(cond);
                let choice = self.as_int(cond).map(|cond| if cond != 0 { then } else { otherwise });
                return choice.or(same.then_some(then));
            }
            (Op::Bitcast, &[same]) if self.type_of(same) == word(ty) => return Some(same),
            (Op::And | Op::Or | Op::MinS | Op::MinU | Op::MaxS | Op::MaxU, &[a, b]) if a == b => {
                return Some(a);
            }
            (Op::CmpI(IntPredicate::Eq), &[a, b]) if a == b && !self.may_be_poison(a) => {
                return Some(self.int(1, ty));
            }
            _ => {}
        }
        match self.terms.fold(op, flags, operands, ty)? {
            Outcome::Value(bits) => Some(self.add(Node::Const(bits), ty)),
            _ => None,
        }
    }
}

/// What may be assumed of a size is a range by now, so an `i64` and an `index` are one type.
fn word(ty: Scalar) -> Scalar {
    if ty == Scalar::Int(64) { Scalar::Index } else { ty }
}

/// The function that reads a cell from contents.
pub const CELL: &str = "cell";
