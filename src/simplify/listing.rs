//! The scalar ops of functions as terms. Every other value is an unknown.

use crate::{
    ir::{Node, Op, Scalar, Term, Terms},
    limits::with_stack,
    mlir::{
        api::{Block, Operation, Value},
        import::single,
    },
};
use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Default)]
pub struct Listing {
    pub terms: Terms,
    /// In the order of the text.
    pub steps: Vec<Step>,
    /// What to call each unknown.
    pub names: FxHashMap<Term, String>,
    values: Scoped<Value, Term>,
    arguments: FxHashMap<(usize, Scalar), Term>,
}

pub enum Step {
    EnterBlock,
    LeaveBlock,
    /// A value that can be used from here on, and that is not looked into.
    Leaf(Value, Term),
    Scalar(Operation, Term),
    /// An operand of an op that is not a scalar one.
    Use(Operation, usize, Term),
}

/// A map whose entries last until the end of their block.
pub struct Scoped<K, V>(Vec<FxHashMap<K, V>>);

impl Listing {
    /// Adds an op and all inside it.
    pub fn read(&mut self, op: Operation) {
        for block in op.regions().flat_map(|region| region.blocks()) {
            let is_entry = op.is("func.func") && op.region(0).entry() == Some(block);
            with_stack(|| self.block(block, is_entry));
        }
    }

    pub fn all_terms(&self) -> Vec<Term> {
        let terms = self.steps.iter().filter_map(|step| match step {
            Step::Leaf(_, term) | Step::Scalar(_, term) => Some(*term),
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

    fn block(&mut self, block: Block, is_entry: bool) {
        self.steps.push(Step::EnterBlock);
        self.values.enter();
        for (position, argument) in block.arguments().enumerate().filter(|_| is_entry) {
            let Some(ty) = argument.ty().scalar() else { continue };
            let shared = self.arguments.entry((position, ty));
            let term = *shared.or_insert_with(|| self.terms.var(ty, true));
            self.names.insert(term, format!("%arg{position}"));
            self.values.insert(argument, term);
            self.steps.push(Step::Leaf(argument, term));
        }
        for op in block.operations() {
            if let Some((node, ty)) = single(op, |operand| self.operand(operand)) {
                let term = self.terms.add(node, ty);
                self.values.insert(op.result(0), term);
                self.steps.push(Step::Scalar(op, term));
                continue;
            }
            for (position, operand) in op.operands().enumerate() {
                if operand.ty().scalar().is_some() {
                    let term = self.operand(operand);
                    self.steps.push(Step::Use(op, position, term));
                }
            }
            self.read(op);
        }
        self.values.leave();
        self.steps.push(Step::LeaveBlock);
    }

    /// A value becomes a leaf where it is first used, so it is known to be in scope from there.
    fn operand(&mut self, value: Value) -> Term {
        if let Some(&term) = self.values.get(&value) {
            return term;
        }
        let ty = value.ty().scalar().expect("it is a scalar");
        let constant = value.definition().filter(|op| op.operands().len() == 0);
        let term = match constant.and_then(|op| single(op, |_| unreachable!("it has no operand"))) {
            Some((node, ty)) => self.terms.add(node, ty),
            None => self.terms.var(ty, true),
        };
        let what = value.definition().map_or("argument".into(), |op| op.name().text().into_owned());
        self.names.insert(term, format!("{what} at {}", place(value.location())));
        self.values.insert(value, term);
        self.steps.push(Step::Leaf(value, term));
        term
    }
}

/// `file:line:column`, where there is one.
pub fn place(location: crate::mlir::api::Location) -> String {
    let position = location.position();
    position
        .map_or("an unknown place".into(), |at| format!("{}:{}:{}", at.file, at.line, at.column))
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
