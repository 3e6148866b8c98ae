//! The scalar ops of functions as terms. Every other value is an unknown.

use super::{
    Editor, Handle,
    api::{self, Address, Block, Location, Operation, Value, prelude::*},
    import::single,
};
use crate::{
    ir::{Node, Op, Scalar, Term, Terms},
    limits::with_stack,
};
use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Default)]
pub struct Listing {
    pub terms: Terms,
    /// In the order of the text.
    pub entries: Vec<Entry>,
    /// What to call each unknown.
    pub names: FxHashMap<Term, String>,
    values: Scoped<Address, Term>,
    arguments: FxHashMap<(usize, Scalar), Term>,
}

pub enum Entry {
    EnterBlock,
    LeaveBlock,
    /// A value that can be used from here on, and that is not looked into.
    Leaf(Handle, Term),
    Scalar(Handle, Term),
    /// An operand of an op that is not a scalar one, and what to call it.
    Use(String, Term),
}

/// A map whose entries last until the end of their block.
pub struct Scoped<K, V>(Vec<FxHashMap<K, V>>);

impl Listing {
    /// Adds an op and all inside it.
    pub fn read(&mut self, editor: &mut Editor) {
        self.regions(editor, editor.unit);
    }

    fn regions<'a>(&mut self, editor: &mut Editor<'a>, op: Operation<'a>) {
        for block in op.regions().flat_map(|region| region.blocks()) {
            let is_entry = op.is("func.func") && op.region(0).entry() == Some(block);
            with_stack(|| self.block(editor, block, is_entry));
        }
    }

    pub fn all_terms(&self) -> Vec<Term> {
        let terms = self.entries.iter().filter_map(|entry| match entry {
            Entry::Leaf(_, term) | Entry::Scalar(_, term) => Some(*term),
            _ => None,
        });
        terms.collect()
    }

    /// Whether the sign or the payload of a NaN can show in another value.
    pub fn reads_float_bits(&self) -> bool {
        self.all_terms().into_iter().any(|term| match self.terms.node(term) {
            Node::Op { op: Op::Bitcast | Op::CopySign, operands, .. } => {
                self.terms.type_of(operands[0]).is_float()
            }
            _ => false,
        })
    }

    fn block<'a>(&mut self, editor: &mut Editor<'a>, block: Block<'a>, is_entry: bool) {
        self.entries.push(Entry::EnterBlock);
        self.values.enter();
        for (position, argument) in block.arguments().enumerate().filter(|_| is_entry) {
            let Some(ty) = argument.ty().scalar() else { continue };
            let shared = self.arguments.entry((position, ty));
            let term = *shared.or_insert_with(|| self.terms.var(ty, true));
            self.names.insert(term, format!("%arg{position}"));
            self.values.insert(argument.address(), term);
            self.entries.push(Entry::Leaf(editor.handle(argument), term));
        }
        for op in block.operations() {
            if let Some((node, ty)) = single(op, |operand| self.operand(editor, operand)) {
                let term = self.terms.add(node, ty);
                self.values.insert(op.result(0).address(), term);
                self.entries.push(Entry::Scalar(editor.handle(op.result(0)), term));
                continue;
            }
            for (position, operand) in op.operands().enumerate() {
                if operand.ty().scalar().is_some() {
                    let term = self.operand(editor, operand);
                    let name =
                        format!("operand {position} of {} at {}", op.name(), place(op.location()));
                    self.entries.push(Entry::Use(name, term));
                }
            }
            self.regions(editor, op);
        }
        self.values.leave();
        self.entries.push(Entry::LeaveBlock);
    }

    /// A value becomes a leaf where it is first used, so it is known to be in scope from there.
    fn operand<'a>(&mut self, editor: &mut Editor<'a>, value: Value<'a>) -> Term {
        if let Some(&term) = self.values.get(&value.address()) {
            return term;
        }
        let ty = value.ty().scalar().expect("it is a scalar");
        let constant = value.definition().filter(|op| op.operands().len() == 0);
        let term = match constant.and_then(|op| single(op, |_| unreachable!("it has no operand"))) {
            Some((node, ty)) => self.terms.add(node, ty),
            None => self.terms.var(ty, true),
        };
        let what = value.definition().map_or("argument".into(), |op| op.name());
        self.names.insert(term, format!("{what} at {}", place(value.location())));
        self.values.insert(value.address(), term);
        self.entries.push(Entry::Leaf(editor.handle(value), term));
        term
    }
}

fn place(location: Location) -> String {
    api::place(location.into()).unwrap_or_else(|| "an unknown place".into())
}

impl<K: Hash + Eq, V> Scoped<K, V> {
    pub fn enter(&mut self) {
        self.0.push(FxHashMap::default());
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.0.last_mut().expect("a block was entered").insert(key, value);
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.0.iter().rev().find_map(|scope| scope.get(key))
    }

    /// Like [`get`](Self::get), in the innermost block alone.
    pub fn get_here(&self, key: &K) -> Option<&V> {
        self.0.last()?.get(key)
    }
}

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Scoped(Vec::new())
    }
}
